// Package bundle writes and reads the file that carries a run from one lab to another. It checks the
// framing and the signatures; transfer/verify checks the run. docs/protocol/bundles.md is the normative
// text. A bundle names no path and no address, so reading one touches nothing but the bundle.
package bundle

import (
	"errors"
	"fmt"

	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
)

// Version is the version of the format that is written, and the newest that is read.
const Version = 1

// Magic starts every bundle. The version and a line feed follow it.
const Magic = "evidex.bundle.v"

// The limits of the format.
const (
	MaxBlockBytes = 8 << 20
	// MaxRatio bounds how much a block may grow when it is decompressed.
	MaxRatio = 100
	// MaxReportBytes bounds the stated report.
	MaxReportBytes = 16 << 20

	maxManifestBytes = 4 << 10
	maxKeys          = 256
)

var (
	// ErrDamaged means that the bytes are not a bundle as anyone signed it.
	ErrDamaged = errors.New("the bundle is damaged")
	// ErrNewer means that a later release wrote the bundle.
	ErrNewer = errors.New("the bundle has a newer format")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// manifestText is what the exporter signs: the run, its size, and the hash of all the bytes before.
func manifestText(run checkpoint.Checkpoint, digest []byte) string {
	return fmt.Sprintf("%s%d\n%s\n%d\n%x\n", Magic, Version, run.Origin, run.Size, digest)
}
