package verify

import (
	"errors"
	"fmt"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
)

var (
	// ErrDamaged means that the bytes are not a bundle as anyone signed it.
	ErrDamaged = bundle.ErrDamaged
	// ErrNewer means that a later release wrote the bundle.
	ErrNewer = bundle.ErrNewer
	// ErrUnchecked means that this release lacks an algorithm that the run declares, so that its figures
	// are neither right nor wrong.
	ErrUnchecked = errors.New("the bundle's figures cannot be checked")
)

// uncheckedError is ErrUnchecked, with the text of its cause.
type uncheckedError struct{ error }

func (uncheckedError) Is(target error) bool { return target == ErrUnchecked }

// An UntrustedError means that the bundle's provenance is not established.
type UntrustedError struct {
	// Keys are those that signed it and are not trusted: the recorder's, the exporter's, or both.
	Keys []string
}

func (e *UntrustedError) Error() string {
	return fmt.Sprintf("the bundle is signed by %q, which is not trusted; get that lab's key from the lab itself", e.Keys)
}

// A FiguresError means that a verdict on record, or the report that the bundle states, does not follow
// from its entries.
type FiguresError struct {
	// Stated is the bundle's own report. Recomputed is nil if an entry is at fault, such as one with a
	// wrong verdict, since such a run has no figures.
	Stated, Recomputed *pb.Report
	// Message names the first entry or figure that is wrong.
	Message string
}

func (e *FiguresError) Error() string { return e.Message }

// A Divergence is a way in which a bundle fails to extend an older one.
type Divergence string

// The divergences.
const (
	// Fork means that the two differ within the older one's entries.
	Fork Divergence = "fork"
	// Rollback means that the older one has more entries.
	Rollback Divergence = "rollback"
	// OtherRun means that they are not of the same run.
	OtherRun Divergence = "other_run"
)

// A HistoryError means that a bundle does not extend the older one.
type HistoryError struct {
	Kind Divergence
	// Older and Newer are the two signed checkpoints. Keep them with the bundles: they show anyone who
	// has the recorder's public key what it signed.
	Older, Newer string
	Message      string
}

func (e *HistoryError) Error() string { return e.Message }

// A NotQualifiedError means that a receipt was checked, and is not a valid pass that counts here.
type NotQualifiedError struct {
	Result *ReceiptResult
}

func (e *NotQualifiedError) Error() string {
	for _, f := range e.Result.Findings {
		if f.Effect != string(receipt.Notes) {
			return fmt.Sprintf("the receipt does not qualify: %s (%s)", f.Message, f.Code)
		}
	}
	return fmt.Sprintf("the receipt does not qualify: its status is %s", e.Result.Status)
}
