package observation

import (
	"bytes"
	"errors"
	"io"
	"math/big"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/reason"
)

// parser reads the JSON tokens of one observation. Its methods return a rejection whose path is
// relative to the value being read.
type parser struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
	text    string // one copy of the input, which all strings without escapes share
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func newParser(data []byte) *parser {
	p := parsers.Get().(*parser)
	p.input, p.text = *bytes.NewBuffer(data), string(data)
	// object finds repeated names itself, with a bit mask, which is cheaper than the decoder's set.
	p.decoder.Reset(&p.input, jsontext.AllowDuplicateNames(true))
	return p
}

func (p *parser) release() {
	p.input, p.text = bytes.Buffer{}, ""
	p.decoder.Reset(&p.input)
	parsers.Put(p)
}

// brokenSyntax stops the parser. CheckSyntax then says what is wrong.
func brokenSyntax() *evidexv1.Rejection { return &evidexv1.Rejection{Reason: reason.InvalidJSON} }

func (p *parser) atEnd() bool {
	_, err := p.decoder.ReadToken()
	return errors.Is(err, io.EOF)
}

// skip consumes the next token if it is of the given kind.
func (p *parser) skip(kind jsontext.Kind) bool {
	if p.decoder.PeekKind() != kind {
		return false
	}
	_, err := p.decoder.ReadToken()
	return err == nil
}

func (p *parser) next(kind jsontext.Kind, want string) (jsontext.Token, *evidexv1.Rejection) {
	token, err := p.decoder.ReadToken()
	if err != nil {
		return token, brokenSyntax()
	}
	if token.Kind() != kind {
		return token, wrongType(token.Kind(), want)
	}
	return token, nil
}

func wrongType(got jsontext.Kind, want string) *evidexv1.Rejection {
	found := map[jsontext.Kind]string{
		'n': "null", 't': "a boolean", 'f': "a boolean", '"': "a string", '0': "a number", '{': "an object", '[': "an array",
	}
	return reason.Reject(reason.WrongType, "", "this is %s; write %s", found[got], want)
}

func (p *parser) array(read func() *evidexv1.Rejection) *evidexv1.Rejection {
	if _, r := p.next('[', "an array"); r != nil {
		return r
	}
	for i := 0; !p.skip(']'); i++ {
		if r := read(); r != nil {
			return at(i, r)
		}
	}
	return nil
}

func (p *parser) strings() (list []string, r *evidexv1.Rejection) {
	r = p.array(func() *evidexv1.Rejection {
		s, r := p.string()
		list = append(list, s)
		return r
	})
	return list, r
}

func (p *parser) string() (string, *evidexv1.Rejection) {
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return "", brokenSyntax()
	}
	if raw[0] != '"' {
		return "", wrongType(raw.Kind(), "a string")
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		end := int(p.decoder.InputOffset())
		return p.text[end-len(raw)+1 : end-1], nil
	}
	unquoted, _ := jsontext.AppendUnquote(nil, raw) // The decoder has checked the string.
	return string(unquoted), nil
}

func (p *parser) bool() (bool, *evidexv1.Rejection) {
	if p.skip('f') {
		return false, nil
	}
	_, r := p.next('t', "true or false")
	return true, r
}

func (p *parser) value() (*evidexv1.Value, *evidexv1.Rejection) {
	switch p.decoder.PeekKind() {
	case 't', 'f':
		b, r := p.bool()
		return Bool(b), r
	case '"':
		s, r := p.string()
		return String(s), r
	}
	token, r := p.next('0', "a boolean, a number or a string")
	if r != nil {
		return nil, r
	}
	f, r := ParseNumber(token.String())
	return Number(f), r
}

// ParseNumber reads a JSON number as a double, and refuses an integer that this would change.
func ParseNumber(literal string) (float64, *evidexv1.Rejection) {
	f, err := strconv.ParseFloat(literal, 64)
	if err != nil {
		return 0, reason.Reject(reason.BadNumber, "", "%s is too large for a double; send it as a string", reason.Quote(literal))
	}
	const alwaysExactDigits = 15
	if len(literal) > alwaysExactDigits && !strings.ContainsAny(literal, ".eE") &&
		literal != big.NewFloat(f).Text('f', 0) && literal != string(appendNumber(nil, f)) {
		return 0, reason.Reject(reason.BadNumber, "", "a double cannot hold the integer %s; send it as a string", reason.Quote(literal))
	}
	return f, nil
}
