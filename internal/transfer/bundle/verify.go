package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/transfer/verify"
)

// Verified is a bundle whose bytes are those that its own keys signed. That says nothing of whose
// keys they are, and its figures may be wrong: see Signer and Fault.
type Verified struct {
	*verify.Result
	Head       *pb.BundleHead
	Checkpoint checkpoint.Checkpoint
	// Signer is the public key that signed the checkpoint.
	Signer string
	Suite  *suite.Suite
}

// Verify reads a whole bundle, in memory that depends on its slots and not on its text. The result's
// Report is recomputed, and its Fault is also set if the bundle states another. An error that wraps
// ErrDamaged means that the bundle lacks integrity; any other, that it could not be read.
func Verify(ctx context.Context, file io.Reader, options verify.Options) (*Verified, error) {
	r, err := Open(file)
	if err != nil {
		return nil, err
	}
	v := &Verified{Head: r.Head, Checkpoint: r.Checkpoint, Signer: r.Signer}
	if v.Suite, err = r.Suite(); err != nil {
		return nil, err
	}
	if v.Result, err = verify.Run(ctx, r.Checkpoint, v.Suite, r.Entries(), options); errors.Is(err, verify.ErrAltered) {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	} else if err != nil {
		return nil, err
	}
	stated, err := r.Report()
	switch {
	case err != nil:
		return nil, err
	case stated == nil:
		return nil, damaged("it states no report")
	case v.Report != nil:
		v.Fault = compareReports(stated, v.Report)
	}
	return v, nil
}

// Extends returns nil if the run is an older bundle's with nothing changed, and perhaps entries
// added. Verify must have been given the older one's size as Earlier.
func (v *Verified) Extends(older *Verified) error {
	switch was, now := older.Checkpoint, v.Checkpoint; {
	case was.Origin != now.Origin:
		return fmt.Errorf("the older bundle is of another run, %q", was.Origin)
	case was.Size > now.Size:
		return fmt.Errorf("the older bundle has %d entries and this one only %d: it is a rollback, or they are the wrong way round", was.Size, now.Size)
	case was.Root != v.EarlierRoot:
		return fmt.Errorf("the first %d entries differ from the older bundle's: the run has forked", was.Size)
	}
	return nil
}
