package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// Check recomputes a log from its leaves, and compares everything else that is stored of it: each
// text, hash and mark, and each checkpoint that was ever signed. One of publicKeys must have signed
// those, unless the log is imported. It returns how many checkpoints it checked, and an error that
// wraps ErrDamaged for the first thing that differs. It needs no signing key.
func Check(ctx context.Context, logs store.Logs, log Log, publicKeys []string) (checkpoints int, err error) {
	c := checker{log: log, keys: publicKeys}
	for segment, err := range New(logs, nil).segments(ctx, log.ID, 0, log.Size, store.Tree|store.Marks|store.Leaves|store.Texts) {
		if err != nil {
			return checkpoints, err
		}
		if err := c.segment(segment); err != nil {
			return checkpoints, damaged(err)
		}
		if segment.Checkpoint != "" {
			checkpoints++
		}
	}
	if c.tree.Size() != log.Size || !bytes.Equal(c.tree.Frontier(), log.Frontier) || c.sealed != log.Sealed {
		return checkpoints, fmt.Errorf("%w: its head does not describe its entries", ErrDamaged)
	}
	if err := c.checkpoint(log.Checkpoint); err != nil {
		return checkpoints, damaged(err)
	}
	// Entries past the head that was given are fine if another process has appended since. If the
	// stored head is still the same, it was set back.
	last, err := logs.Segments(ctx, log.ID, log.Size, 1, 0)
	if err != nil || len(last) == 0 || last[0].End() == log.Size {
		return checkpoints, err
	}
	if _, head, err := logs.Log(ctx, log.ID); err != nil || head.Size > log.Size {
		return checkpoints, err
	}
	return checkpoints, fmt.Errorf("%w: it has entries past its head, which was set back", ErrDamaged)
}

func damaged(err error) error {
	if errors.Is(err, ErrDamaged) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

type checker struct {
	log    Log
	keys   []string
	tree   checkpoint.Tree
	sealed bool
}

func (c *checker) segment(s store.Segment) error {
	if !bytes.Equal(s.Frontier, c.tree.Frontier()) || len(s.Hashes) != s.Count*tlog.HashSize || len(s.Marks) != s.Count*markSize {
		return fmt.Errorf("the hashes or marks of entries %d to %d do not fit", s.First, s.End()-1)
	}
	entries, err := decodeSegment(s, true)
	if err != nil {
		return err
	}
	for i, stored := range entries {
		index, hash := stored.GetIndex(), checkpoint.LeafHash(stored.GetLeaf())
		if hash != leafHash(s, index) || index == 0 && !bytes.Equal(stored.GetLeaf(), c.log.FirstLeaf) {
			return fmt.Errorf("entry %d has changed", index)
		}
		entry, _, err := submission.CheckEntry(stored, index)
		if err != nil {
			return err
		}
		switch {
		case c.sealed:
			return fmt.Errorf("entry %d follows the seal", index)
		case !c.log.Imported && len(entry.GetTextDigest()) > 0 && len(stored.GetSalt()) == 0:
			return fmt.Errorf("the text of entry %d is missing", index)
		case !readMark(s.Marks[i*markSize:]).fits(entry.GetSubmission()):
			return fmt.Errorf("entry %d is indexed under another key or slot", index)
		}
		c.tree.Add(hash)
		c.sealed = entry.GetSeal() != nil
	}
	if s.Checkpoint == "" {
		return nil
	}
	return c.checkpoint(s.Checkpoint)
}

func (c *checker) checkpoint(signed string) error {
	got, err := checkpoint.Open(signed, c.keys...)
	if c.log.Imported {
		got, err = checkpoint.Parse(signed)
	}
	if err != nil {
		return fmt.Errorf("at size %d: %w", c.tree.Size(), err)
	}
	if got != (checkpoint.Checkpoint{Origin: c.log.Origin, Size: c.tree.Size(), Root: c.tree.Root()}) {
		return fmt.Errorf("its first %d entries do not match the checkpoint that was signed for them", c.tree.Size())
	}
	return nil
}
