// Package chunks reads a document that arrives in pieces.
package chunks

import (
	"errors"
	"io"
)

// Reader is an io.Reader that remembers its source's error, so that a caller can tell a broken stream from
// a document that does not parse.
type Reader struct {
	next  func() ([]byte, error)
	chunk []byte
	err   error
}

// NewReader returns a reader of the pieces that next returns, until it returns io.EOF.
func NewReader(next func() ([]byte, error)) *Reader { return &Reader{next: next} }

func (r *Reader) Read(p []byte) (int, error) {
	for len(r.chunk) == 0 && r.err == nil {
		r.chunk, r.err = r.next()
	}
	if r.err != nil {
		return 0, r.err
	}
	n := copy(p, r.chunk)
	r.chunk = r.chunk[n:]
	return n, nil
}

// Err returns the error, other than io.EOF, that the source has given.
func (r *Reader) Err() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}
