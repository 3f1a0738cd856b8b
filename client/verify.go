package client

import (
	"context"
	"fmt"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// Trust is what a run's checkpoints are checked against.
type Trust struct {
	// Keys are the verifier keys that may sign. Get them from the server's operator: those in its
	// capabilities show only that it agrees with itself.
	Keys []string
	// Earlier, if set, is the Signed text of a checkpoint of the run that was seen before. The run
	// must then have done nothing but grow.
	Earlier string
}

// A Checkpoint is a verified statement of a run's size and content.
type Checkpoint struct {
	Origin string
	Size   uint64
	Root   [32]byte
	Signed string // the note itself, to keep as evidence and as a later Trust.Earlier
}

// Checkpoint returns a run's latest checkpoint, having checked its signature, its origin and, by a
// proof, that it extends the earlier one. It reads no entries.
func (c *Client) Checkpoint(ctx context.Context, runID string, trust Trust) (Checkpoint, error) {
	response, err := c.ledger.GetCheckpoint(ctx, &pb.GetCheckpointRequest{RunId: runID})
	if err != nil {
		return Checkpoint{}, err
	}
	latest, err := checkpoint.Open(response.GetCheckpoint(), trust.Keys...)
	if err != nil {
		return Checkpoint{}, unverified(err)
	}
	if !strings.HasSuffix(latest.Origin, "/"+runID) {
		return Checkpoint{}, fmt.Errorf("%w: the checkpoint is of another run, %q", ErrUnverified, latest.Origin)
	}
	if trust.Earlier != "" {
		if err := c.checkExtends(ctx, runID, trust, latest); err != nil {
			return Checkpoint{}, err
		}
	}
	return Checkpoint{Origin: latest.Origin, Size: latest.Size, Root: latest.Root, Signed: response.GetCheckpoint()}, nil
}

func (c *Client) checkExtends(ctx context.Context, runID string, trust Trust, latest checkpoint.Checkpoint) error {
	earlier, err := checkpoint.Open(trust.Earlier, trust.Keys...)
	if err != nil {
		return fmt.Errorf("%w: the earlier checkpoint: %w", ErrUnverified, err)
	}
	var proof *pb.GetConsistencyProofResponse
	if earlier.Size < latest.Size {
		proof, err = c.ledger.GetConsistencyProof(ctx, &pb.GetConsistencyProofRequest{RunId: runID, OldSize: earlier.Size, NewSize: latest.Size})
		if err != nil {
			return err
		}
	}
	return unverified(checkpoint.CheckConsistency(earlier, latest, proof.GetHashes()))
}

// Verify does what [Client.Checkpoint] does, and then checks each leaf and text that the checkpoint
// covers against it. It does not judge the entries again: package verify does that, on a bundle.
func (c *Client) Verify(ctx context.Context, runID string, trust Trust) (Checkpoint, error) {
	head, err := c.Checkpoint(ctx, runID, trust)
	if err != nil {
		return Checkpoint{}, err
	}
	var tree checkpoint.Tree
	for entry, err := range c.Entries(ctx, runID, 0) {
		if err != nil {
			return Checkpoint{}, err
		}
		if err := checkEntry(entry, tree.Size(), head); err != nil {
			return Checkpoint{}, err
		}
		if tree.Add(checkpoint.LeafHash(entry.GetLeaf())); tree.Size() == head.Size {
			break
		}
	}
	if tree.Size() != head.Size || tree.Root() != head.Root {
		return Checkpoint{}, fmt.Errorf("%w: its %d entries are not the %d that were signed", ErrUnverified, tree.Size(), head.Size)
	}
	return head, nil
}

// VerifyEntry checks, by a proof, that one entry and its text are among those that head covers.
func (c *Client) VerifyEntry(ctx context.Context, runID string, entry *pb.LogEntry, head Checkpoint) error {
	if err := checkEntry(entry, entry.GetIndex(), head); err != nil {
		return err
	}
	proof, err := c.ledger.GetInclusionProof(ctx, &pb.GetInclusionProofRequest{RunId: runID, Index: entry.GetIndex(), Size: head.Size})
	if err != nil {
		return err
	}
	tree := checkpoint.Checkpoint{Origin: head.Origin, Size: head.Size, Root: head.Root}
	return unverified(tree.CheckInclusion(entry.GetIndex(), entry.GetLeaf(), proof.GetHashes()))
}

func checkEntry(entry *pb.LogEntry, index uint64, head Checkpoint) error {
	leaf, _, err := submission.CheckEntry(entry, index)
	if err == nil && index == 0 && leaf.GetDeclaration().GetOrigin() != head.Origin {
		err = fmt.Errorf("it declares another origin than its checkpoint's, %q", head.Origin)
	}
	return unverified(err)
}

func unverified(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnverified, err)
}
