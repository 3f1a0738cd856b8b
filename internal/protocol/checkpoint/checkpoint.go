// Package checkpoint signs and checks what a log says about itself: C2SP checkpoints, and RFC 6962
// proofs against them. It does no I/O, so that servers, clients and offline verifiers share it.
package checkpoint

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// The ways in which a checkpoint or proof fails. Returned errors wrap one of them.
var (
	// ErrMalformed means that the text is no signed checkpoint.
	ErrMalformed = errors.New("malformed checkpoint")
	// ErrUnknownKey means that none of the given keys signed it. It may still be genuine.
	ErrUnknownKey = errors.New("checkpoint is signed by no known key")
	// ErrBadSignature means that it names one of the given keys, which did not sign this text.
	ErrBadSignature = errors.New("checkpoint has a bad signature")
	// ErrBadProof means that a proof does not show what it claims.
	ErrBadProof = errors.New("proof does not verify")
)

// maxSize keeps tree arithmetic within an int64.
const maxSize = 1 << 61

// Checkpoint is the head of one log at one size.
type Checkpoint struct {
	Origin string
	Size   uint64
	Root   Hash
}

// Text returns the three lines that a signature covers.
func (c Checkpoint) Text() string {
	return c.Origin + "\n" + strconv.FormatUint(c.Size, 10) + "\n" + c.Root.String() + "\n"
}

// Sign returns the checkpoint as a signed note.
func (c Checkpoint) Sign(signer note.Signer) (string, error) {
	signed, err := note.Sign(&note.Note{Text: c.Text()}, signer)
	if err != nil {
		return "", fmt.Errorf("signing a checkpoint of %s: %w", c.Origin, err)
	}
	return string(signed), nil
}

// Open returns the checkpoint in a signed note if one of the verifier keys signed it. Signatures by
// other keys, such as witnesses', are ignored. The caller must check that the origin is the one
// that it expects.
func Open(signed string, keys ...string) (Checkpoint, error) {
	var verifiers []note.Verifier
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		verifier, err := note.NewVerifier(key)
		if err != nil {
			return Checkpoint{}, fmt.Errorf("%q is not a public key of the form name+hash+base64: %w", key, err)
		}
		verifiers = append(verifiers, verifier)
	}
	opened, err := note.Open([]byte(signed), note.VerifierList(verifiers...))
	if _, ok := errors.AsType[*note.UnverifiedNoteError](err); ok {
		return Checkpoint{}, ErrUnknownKey
	}
	if _, ok := errors.AsType[*note.InvalidSignatureError](err); ok {
		return Checkpoint{}, fmt.Errorf("%w: %w", ErrBadSignature, err)
	}
	if err != nil {
		return Checkpoint{}, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return parseText(opened.Text)
}

// Parse returns what a signed note claims, without checking who signed it.
func Parse(signed string) (Checkpoint, error) {
	_, err := note.Open([]byte(signed), note.VerifierList())
	unverified, ok := errors.AsType[*note.UnverifiedNoteError](err)
	if !ok {
		return Checkpoint{}, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return parseText(unverified.Note.Text)
}

// parseText ignores the extension lines that C2SP allows after the root hash.
func parseText(text string) (Checkpoint, error) {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) < 3 || slices.Contains(lines, "") {
		return Checkpoint{}, fmt.Errorf("%w: want lines with an origin, a size and a root hash", ErrMalformed)
	}
	size, err := strconv.ParseUint(lines[1], 10, 64)
	if err != nil || size > maxSize || strconv.FormatUint(size, 10) != lines[1] {
		return Checkpoint{}, fmt.Errorf("%w: line 2 is not a size in decimal", ErrMalformed)
	}
	root, err := tlog.ParseHash(lines[2])
	if err != nil || root.String() != lines[2] {
		return Checkpoint{}, fmt.Errorf("%w: line 3 is not a SHA-256 hash in base64", ErrMalformed)
	}
	return Checkpoint{Origin: lines[0], Size: size, Root: root}, nil
}

// RunID returns what follows the log's name in an origin.
func RunID(origin string) string { return origin[strings.LastIndex(origin, "/")+1:] }
