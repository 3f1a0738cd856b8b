package bundle

import (
	"errors"
	"io"
	"iter"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/chunks"
	"github.com/evidex-protocol/evidex/internal/base/wiresize"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
)

// A Reader takes the parts of a bundle or an import in their order: call Suite, Entries and Report,
// once each. An error wraps ErrDamaged, or is the source's.
type Reader struct {
	Head *pb.BundleHead
	// Checkpoint is the head's, and Signer the public key that signed it, whose name is the log's.
	// The caller decides whether to trust that key.
	Checkpoint checkpoint.Checkpoint
	Signer     string

	next func() (*pb.BundlePart, error)
	part *pb.BundlePart // read, and not yet taken
	err  error
}

// Open returns the reader of a bundle's bytes.
func Open(file io.Reader) (*Reader, error) {
	decoder, err := NewDecoder(file)
	if err != nil {
		return nil, err
	}
	return NewReader(decoder.Next)
}

// NewReader reads the head from a source that ends with io.EOF, and checks its checkpoint's signature.
func NewReader(next func() (*pb.BundlePart, error)) (*Reader, error) {
	r := &Reader{next: next}
	r.advance()
	if r.Head = r.part.GetHead(); r.Head == nil {
		return nil, r.fault("it does not begin with a head")
	}
	if len(r.Head.GetPublicKeys()) > maxKeys {
		return nil, damaged("it lists more than %d keys", maxKeys)
	}
	for _, key := range r.Head.GetPublicKeys() {
		name, _, _ := strings.Cut(key, "+")
		if signed, err := checkpoint.Open(r.Head.GetCheckpoint(), key); err == nil && signed.Origin == name+"/"+checkpoint.RunID(signed.Origin) {
			r.Checkpoint, r.Signer = signed, key
			r.advance()
			return r, nil
		}
	}
	return nil, damaged("no key that it lists has both the log's name and a signature on the checkpoint")
}

func (r *Reader) advance() {
	if r.part, r.err = r.next(); r.err != nil {
		r.part = nil
	}
}

// failed returns the source's error, unless that is io.EOF.
func (r *Reader) failed() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// fault returns the source's error if it failed, since a part may be missing for that reason alone.
func (r *Reader) fault(format string, args ...any) error {
	if err := r.failed(); err != nil {
		return err
	}
	return damaged(format, args...)
}

// chunks returns a reader of the consecutive parts for which get returns bytes, up to limit in all.
func (r *Reader) chunks(what string, limit int, get func(*pb.BundlePart) []byte) *chunks.Reader {
	total := 0
	return chunks.NewReader(func() ([]byte, error) {
		chunk := get(r.part)
		switch total += len(chunk); {
		case r.err != nil:
			return nil, r.err
		case len(chunk) == 0:
			return nil, io.EOF
		case total > limit:
			return nil, damaged("its %s has more than %d bytes", what, limit)
		}
		r.advance()
		return chunk, nil
	})
}

// Suite calls read with the suite's document, of at most limit bytes, if the bundle has one. read must
// consume all of it.
func (r *Reader) Suite(limit int, read func(document io.Reader) error) error {
	if len(r.part.GetSuiteChunk()) == 0 {
		return r.failed()
	}
	document := r.chunks("suite", limit, (*pb.BundlePart).GetSuiteChunk)
	if err := read(document); err != nil && document.Err() == nil {
		return damaged("its suite is not valid: %v", err)
	}
	return document.Err()
}

// Peek returns the entry that Entries will yield first, or nil if there is none.
func (r *Reader) Peek() *pb.LogEntry {
	if entries := r.part.GetEntries().GetEntries(); len(entries) > 0 {
		return entries[0]
	}
	return nil
}

// Entries yields the entries unchecked.
func (r *Reader) Entries() iter.Seq2[*pb.LogEntry, error] {
	return func(yield func(*pb.LogEntry, error) bool) {
		for ; len(r.part.GetEntries().GetEntries()) > 0; r.advance() {
			for _, entry := range r.part.GetEntries().GetEntries() {
				if !yield(entry, nil) {
					return
				}
			}
		}
		if err := r.failed(); err != nil {
			yield(nil, err)
		}
	}
}

// Report reads to the end, and returns the stated report, or nil if there is none.
func (r *Reader) Report() (*pb.Report, error) {
	data, err := io.ReadAll(r.chunks("report", MaxReportBytes, (*pb.BundlePart).GetReportChunk))
	switch {
	case err != nil:
		return nil, err
	case r.part != nil:
		return nil, damaged("a part is empty, unknown or out of order")
	case len(data) == 0:
		return nil, nil
	}
	report := new(pb.Report)
	if err := wiresize.Unmarshal(data, report); err != nil {
		return nil, damaged("its report does not decode")
	}
	return report, nil
}
