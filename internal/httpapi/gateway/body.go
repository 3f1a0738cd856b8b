package gateway

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/internal/base/fieldpath"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// A body is a sequence of messages in ProtoJSON.
type body struct {
	source  io.LimitedReader
	decoder *jsontext.Decoder

	maxBytes, maxMessages int
}

// Repeated names are left to protojson, which knows that runId repeats run_id, and to the validator.
var allowRepeats = jsontext.AllowDuplicateNames(true)

func newBody(r io.Reader, maxBytes, maxMessages int) *body {
	b := &body{source: io.LimitedReader{R: jsonfile.Text(r)}, maxBytes: maxBytes, maxMessages: maxMessages}
	b.decoder = jsontext.NewDecoder(&b.source, allowRepeats)
	return b
}

// only decodes a body of one message. An empty body is an empty message.
func (b *body) only(m proto.Message) error {
	err := b.next(m)
	if err == nil {
		if _, err = b.value(); err == nil {
			return malformed("this method takes one JSON object, and the body holds more; put a batch in its list field")
		}
	}
	if err == io.EOF { //nolint:errorlint // The end of a stream is not wrapped.
		return nil
	}
	return err
}

// next decodes the next message, or returns io.EOF.
func (b *body) next(m proto.Message) error {
	value, err := b.value()
	if err == nil {
		value, err = b.prepare(value)
	}
	if err != nil {
		return err
	}
	if err := protojson.Unmarshal(value, m); err != nil {
		cause := strings.TrimLeft(strings.TrimPrefix(err.Error(), "proto:"), " \u00a0")
		if strings.Contains(cause, `unknown field "contradiction_detected"`) || strings.Contains(cause, `field epistemicStatus: "`) {
			cause += "; plain JSON goes under observation_json"
		}
		return malformed("the body is no %s: %.300s; see /openapi.json", m.ProtoReflect().Descriptor().Name(), cause)
	}
	if proto.Size(m) > b.maxBytes {
		return b.tooLarge()
	}
	return nil
}

func (b *body) value() (jsontext.Value, error) {
	// The decoder reads ahead, and what it already holds counts towards this message.
	b.source.N = int64(b.maxBytes + 1 - len(b.decoder.UnreadBuffer()))
	value, err := b.decoder.ReadValue()
	switch {
	case len(value) > b.maxBytes, err != nil && b.source.N <= 0:
		return nil, b.tooLarge()
	case err == nil, err == io.EOF: //nolint:errorlint // The end of a stream is not wrapped.
		return value, err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, status.Error(codes.DeadlineExceeded, "the body stalled; call again")
	}
	return nil, malformed("the body is not JSON: %.300s", strings.TrimPrefix(err.Error(), "jsontext: "))
}

func (b *body) tooLarge() error {
	return status.Errorf(codes.ResourceExhausted, "a request may have %d bytes; send smaller batches", b.maxBytes)
}

// prepare returns a message's JSON as protojson needs it, with each observation_json that is written
// out turned into base64. It refuses what protojson would round, or need too much memory for.
func (b *body) prepare(value []byte) ([]byte, error) {
	var prepared []byte
	var copied, messages int
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), allowRepeats)
	for name := ""; ; {
		if (name == "observation_json" || name == "observationJson") && decoder.PeekKind() == '{' {
			plain, _ := decoder.ReadValue() // The whole has been read once already.
			end := int(decoder.InputOffset())
			prepared = append(append(prepared, value[copied:end-len(plain)]...), '"')
			prepared = append(base64.StdEncoding.AppendEncode(prepared, plain), '"')
			copied = end
		}
		parent, _ := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return append(prepared, value[copied:]...), nil
		}
		kind, member := token.Kind(), name
		name = ""
		switch within, count := decoder.StackIndex(decoder.StackDepth()); {
		case kind == '"' && within == '{' && count%2 == 1:
			name = token.String()
		case kind == '0', kind == '"' && isQuotedNumber(member, token.String(), decoder):
			if _, r := observation.ParseNumber(token.String()); r != nil {
				return nil, malformed("%.200s: %s", fieldpath.Of(decoder.StackPointer()), r.GetMessage())
			}
		}
		// Any element of an array may become a message, as a google.protobuf.Value does.
		if kind == '{' || parent == '[' && kind != ']' {
			if messages++; messages > b.maxMessages {
				return nil, malformed("the request holds more than %d objects and list items; send smaller batches", b.maxMessages)
			}
		}
	}
}

// isQuotedNumber reports whether a string is an invariant's or claim's number, which ProtoJSON lets be quoted.
func isQuotedNumber(member, text string, decoder *jsontext.Decoder) bool {
	return (member == "number_value" || member == "numberValue") && decoder.StackPointer().Parent().LastToken() == "value" &&
		jsontext.Value(text).Kind() == '0' && jsontext.Value(text).IsValid()
}
