package suite

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MarshalJSONTo writes the case as a document of its own, with every default filled.
func (c *Case) MarshalJSONTo(enc *jsontext.Encoder) error {
	type fields Case
	state := c.CanonicalState
	if len(state) == 0 {
		state = jsontext.Value("{}")
	}
	return json.MarshalEncode(enc, struct {
		Schema string `json:"schema_version"`
		*fields
		State jsontext.Value `json:"canonical_state"`
	}{CaseSchema, (*fields)(c), state})
}

// Canonical returns the suite's document in the form of RFC 8785.
func (s *Suite) Canonical() []byte {
	buf := bytes.NewBuffer(make([]byte, 0, s.size))
	_, _ = s.WriteTo(buf) // New has written it once, and a buffer does not fail.
	return buf.Bytes()
}

// WriteTo writes the canonical form, holding only one case or trial of it in memory at a time.
func (s *Suite) WriteTo(w io.Writer) (int64, error) {
	out := canonicalWriter{w: w}
	writeList(&out, `{"cases":[`, s.cases)
	if s.generator != nil {
		out.write(`,"generator":`, s.generator)
	}
	writeList(&out, `,"schema_version":"`+Schema+`","trials":[`, s.trials)
	out.write("}", nil)
	return out.written, out.err
}

type canonicalWriter struct {
	w       io.Writer
	buf     bytes.Buffer
	written int64
	err     error
}

func writeList[T any](out *canonicalWriter, opening string, items []T) {
	for _, item := range items {
		out.write(opening, item)
		opening = ","
	}
	out.write("]", nil)
}

// write emits punctuation and then, unless it is nil, the canonical form of v.
func (c *canonicalWriter) write(punctuation string, v any) {
	if c.err != nil {
		return
	}
	c.buf.Reset()
	c.buf.WriteString(punctuation)
	if v != nil {
		var value jsontext.Value
		if value, c.err = json.Marshal(v); c.err != nil {
			return
		}
		if c.err = value.Canonicalize(); c.err != nil {
			return
		}
		c.buf.Write(value)
	}
	n, err := c.w.Write(c.buf.Bytes())
	c.written, c.err = c.written+int64(n), err
}
