package verify

import (
	"context"
	"errors"
	"fmt"
	"io"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	runs "github.com/evidex-protocol/evidex/internal/transfer/verify"
)

// BundleOptions say what a bundle is held against.
type BundleOptions struct {
	// Trust has the public keys of the labs that are believed, each as 'evidex key show' prints it. Get
	// them from those labs: the keys inside a bundle show only that it agrees with itself.
	Trust []string
	// Since, if set, is what Bundle returned for an older bundle of the run. This one must only add to it.
	Since *BundleResult
	// Submission, if set, is shown each submission in order, whatever its verdict. A bundle is signed at
	// its end, so rely on none of them until Bundle has returned.
	Submission func(*pb.StoredSubmission)
}

// A BundleResult describes a bundle that has integrity: its bytes are those that its own keys signed.
type BundleResult struct {
	// Provenance is nil if every key that signed the bundle is trusted, and else an [*UntrustedError].
	Provenance error
	// Figures is nil if every verdict and the stated report follow from the entries. Otherwise it is a
	// [*FiguresError], or matches [ErrUnchecked].
	Figures error
	// History is a [*HistoryError] if the bundle does not extend [BundleOptions.Since].
	History error

	// Declaration is the run's entry 0.
	Declaration *pb.RunDeclaration
	// Report is recomputed from the entries, and never the one that the bundle states. It is nil if
	// they cannot be scored. A run that verifies may still be incomplete, which its report says.
	Report *pb.Report
	// Size is the number of entries.
	Size   uint64
	Sealed bool
	// Redacted counts the submissions that came without their text. Only their typed fields are checked.
	Redacted uint64

	// Checkpoint is the recorder's signed note on the run.
	Checkpoint string
	// SigningKey signed the checkpoint, and ExporterKey the file. They differ if a copy was exported.
	SigningKey, ExporterKey string

	head  checkpoint.Checkpoint
	suite *suite.Suite
}

// Suite returns the canonical JSON of the suite that the bundle carries, or nil if it has none.
func (r *BundleResult) Suite() []byte {
	if r.suite == nil {
		return nil
	}
	return r.suite.Canonical()
}

// Bundle reads a whole bundle, judges each submission again and recomputes the report. Its memory
// grows with the number of entries, and not with their text.
//
// The result is nil if the bundle is damaged ([ErrDamaged]), too new ([ErrNewer]) or cannot be read.
// Otherwise the error joins the result's Provenance, Figures and History.
func Bundle(ctx context.Context, file io.Reader, options BundleOptions) (*BundleResult, error) {
	keys, err := checkKeys(options.Trust)
	if err != nil {
		return nil, err
	}
	inner := runs.Options{Stored: options.Submission}
	if options.Since != nil {
		if inner.Earlier = options.Since.head.Size; inner.Earlier == 0 {
			return nil, errors.New("the older result is not one that Bundle returned; verify the older bundle first")
		}
	}
	v, err := runs.Bundle(ctx, file, inner)
	if err != nil {
		return nil, err
	}
	r := &BundleResult{
		Declaration: v.Declaration, Report: v.Report, Size: v.Checkpoint.Size, Sealed: v.Sealed, Redacted: v.Withheld,
		Checkpoint: v.Head.GetCheckpoint(), SigningKey: v.Signer, ExporterKey: v.Head.GetExporterKey(), head: v.Checkpoint, suite: v.Suite,
	}
	if untrusted := v.Untrusted(keys); len(untrusted) > 0 {
		r.Provenance = &UntrustedError{Keys: untrusted}
	}
	if v.Fault != nil {
		r.Figures = &FiguresError{Stated: v.Stated, Recomputed: v.Report, Message: v.Fault.Error()}
	} else if v.Unchecked != nil {
		r.Figures = uncheckedError{v.Unchecked}
	}
	if options.Since != nil {
		r.History = r.extends(options.Since, v.EarlierRoot)
	}
	return r, errors.Join(r.Provenance, r.Figures, r.History)
}

// extends takes the root of as many of this run's first entries as the older one has.
func (r *BundleResult) extends(older *BundleResult, root checkpoint.Hash) error {
	diverges := func(kind Divergence, format string, args ...any) error {
		return &HistoryError{Kind: kind, Older: older.Checkpoint, Newer: r.Checkpoint, Message: fmt.Sprintf(format, args...)}
	}
	switch was, now := older.head, r.head; {
	case was.Origin != now.Origin:
		return diverges(OtherRun, "the older bundle is of another run, %q", was.Origin)
	case was.Size > now.Size:
		return diverges(Rollback, "the older bundle has %d entries and this one only %d: it is a rollback, or they are the wrong way round", was.Size, now.Size)
	case was.Root != root:
		return diverges(Fork, "the first %d entries differ from the older bundle's: the run has forked", was.Size)
	}
	return nil
}
