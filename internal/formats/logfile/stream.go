package logfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/transform"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
)

// Tolerant lets through what a log may hold in parts that are not ours, such as half a surrogate pair
// in a model's output. An answer's own JSON is inside a string, and is judged strictly later.
var Tolerant = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Lenient returns r as UTF-8, with null in place of the NaN and Infinity that Python writes.
func Lenient(r io.Reader) io.Reader { return transform.NewReader(jsonfile.Text(r), &finite{}) }

type finite struct{ inString, escaped bool }

var nonFinite = [][]byte{[]byte("NaN"), []byte("Infinity"), []byte("-Infinity")}

func (f *finite) Reset() { *f = finite{} }

func (f *finite) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
next:
	for read < len(src) {
		if len(dst)-written < len("null") {
			return written, read, transform.ErrShortDst
		}
		switch c := src[read]; {
		case c == '\n': // No string spans lines, so a broken one spoils only its own.
			f.Reset()
		case f.escaped:
			f.escaped = false
		case c == '\\':
			f.escaped = f.inString
		case c == '"':
			f.inString = !f.inString
		case !f.inString && (c == 'N' || c == 'I' || c == '-'):
			for _, word := range nonFinite {
				if bytes.HasPrefix(src[read:], word) {
					written, read = written+copy(dst[written:], "null"), read+len(word)
					continue next
				}
				if !atEOF && bytes.HasPrefix(word, src[read:]) {
					return written, read, transform.ErrShortSrc
				}
			}
		}
		dst[written] = src[read]
		written, read = written+1, read+1
	}
	return written, read, nil
}

// MaxSampleBytes bounds one sample of a log, which is all that is ever held in memory.
const MaxSampleBytes = 64 << 20

// ErrTooLarge reports a sample of more than MaxSampleBytes.
var ErrTooLarge = fmt.Errorf("a sample has more than %d bytes; have the harness log less", MaxSampleBytes)

// Document walks one large JSON value.
type Document struct {
	*jsontext.Decoder
	source   io.Reader
	newlines int
}

// NewDocument returns a Document that reads r leniently.
func NewDocument(r io.Reader) *Document {
	d := &Document{source: Lenient(r)}
	d.Decoder = jsontext.NewDecoder(d, Tolerant)
	return d
}

// Read feeds the decoder, which asks for twice as much whenever one value outgrows its buffer.
func (d *Document) Read(p []byte) (int, error) {
	if len(p) > MaxSampleBytes {
		return 0, ErrTooLarge
	}
	n, err := io.ReadFull(d.source, p)
	if d.newlines += bytes.Count(p[:n], []byte("\n")); errors.Is(err, io.ErrUnexpectedEOF) && n > 0 {
		err = nil
	}
	return n, err
}

// Line returns the line that the decoder has reached.
func (d *Document) Line() int { return 1 + d.newlines - bytes.Count(d.UnreadBuffer(), []byte("\n")) }

// Explain places an error of the decoder's.
func (d *Document) Explain(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("the log is broken or cut off after line %d: %w; have the harness write it again", d.Line(), syntax.Err)
	}
	return err
}

// Members calls visit with each name of an object. It must read or skip the value.
func Members(dec *jsontext.Decoder, visit func(name string) error) error {
	return Within(dec, '{', '}', func() error {
		name, err := dec.ReadToken()
		if err != nil {
			return err
		}
		return visit(name.String())
	})
}

// Within repeats step inside an object or array, and skips a value of any other kind.
func Within(dec *jsontext.Decoder, open, end jsontext.Kind, step func() error) error {
	if dec.PeekKind() != open {
		return dec.SkipValue()
	}
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() != end {
		err = step()
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	return err
}
