package importer

import (
	"context"
	"fmt"

	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// A Refusal is an import that the protocol does not allow. Nothing of it was stored.
type Refusal struct {
	// Reason is one of the protocol's codes for a failed import.
	Reason  string
	Message string
	// OnRecord and Offered are the two signed checkpoints of a fork or a rollback, and otherwise empty.
	OnRecord, Offered string
}

func (r *Refusal) Error() string { return r.Message }

// MaxShownBytes is the most of one checkpoint that a refusal's message holds. A signer can pad a
// checkpoint to any length, and a status must fit in a response's headers.
const MaxShownBytes = 2000

func invalid(cause any) error {
	return &Refusal{Reason: reason.InvalidImport, Message: fmt.Sprint(cause)}
}

func (a *arrival) conflict(why, how string) error {
	r := &Refusal{Reason: why, OnRecord: a.have.Checkpoint, Offered: a.parts.Head.GetCheckpoint()}
	r.Message = fmt.Sprintf("this does not extend the run as you have it: %s.\n\nOn record:\n%.*s\nOffered:\n%.*s", how, MaxShownBytes, r.OnRecord, MaxShownBytes, r.Offered)
	return r
}

// checkSuccession refuses a checkpoint that cannot follow the one on record, whatever entries come.
func (a *arrival) checkSuccession(ctx context.Context) error {
	if err := a.checkSigner(); err != nil {
		return err
	}
	offered := a.parts.Checkpoint
	switch {
	case offered.Size > a.have.Size && a.have.Sealed:
		return a.conflict(reason.Fork, "it goes on past the seal")
	case offered.Size > a.have.Size && !a.have.Imported:
		return a.conflict(reason.Fork, "it has entries that this server's own run lacks")
	case offered.Size > a.have.Size:
		return nil
	}
	switch root, err := a.Ledger.Root(ctx, a.have.ID, offered.Size); {
	case err != nil:
		return err
	case root != offered.Root:
		return a.conflict(reason.Fork, "it has another history")
	case offered.Size < a.have.Size:
		return a.conflict(reason.Rollback, "it is an earlier state")
	}
	return nil
}

// checkSigner lets another key take over a copy only if the operator trusts it.
func (a *arrival) checkSigner() error {
	known, err := Provenance(a.have)
	if err != nil || known == nil || known.GetSigningKey() == a.parts.Signer {
		return err
	}
	if trusted, err := a.Trusts(a.parts.Signer); err != nil || trusted {
		return err
	}
	return &Refusal{Reason: reason.SignerChanged, Message: fmt.Sprintf(
		"your copy was signed by %s and this by %s; if the lab has rotated its key, have the operator trust the new one", known.GetSigningKey(), a.parts.Signer)}
}
