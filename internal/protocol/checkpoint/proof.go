package checkpoint

import (
	"fmt"

	"golang.org/x/mod/sumdb/tlog"
)

// CheckInclusion returns nil if the proof shows that leaf is entry index of the checkpoint's tree.
func (c Checkpoint) CheckInclusion(index uint64, leaf []byte, proof [][]byte) error {
	hashes, ok := toHashes(proof)
	if !ok || c.Size > maxSize || index >= c.Size ||
		tlog.CheckRecord(hashes, int64(c.Size), c.Root, int64(index), LeafHash(leaf)) != nil {
		return fmt.Errorf("%w: entry %d is not shown to be in %s at size %d", ErrBadProof, index, c.Origin, c.Size)
	}
	return nil
}

// CheckConsistency returns nil if the proof shows that newer is older's log with nothing changed
// and, perhaps, entries added.
func CheckConsistency(older, newer Checkpoint, proof [][]byte) error {
	if older.Origin != newer.Origin {
		return fmt.Errorf("%w: %s and %s are different logs", ErrBadProof, older.Origin, newer.Origin)
	}
	hashes, ok := toHashes(proof)
	if !ok || newer.Size > maxSize || older.Size > newer.Size ||
		tlog.CheckTree(hashes, int64(newer.Size), newer.Root, int64(older.Size), older.Root) != nil {
		return fmt.Errorf("%w: %s at size %d is not shown to extend size %d", ErrBadProof, newer.Origin, newer.Size, older.Size)
	}
	return nil
}

func toHashes(proof [][]byte) ([]Hash, bool) {
	hashes := make([]Hash, len(proof))
	for i, hash := range proof {
		if len(hash) != tlog.HashSize {
			return nil, false
		}
		hashes[i] = Hash(hash)
	}
	return hashes, true
}
