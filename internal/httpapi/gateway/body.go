package gateway

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/internal/base/fieldpath"
	"github.com/evidex-protocol/evidex/internal/base/wiresize"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// A body is a sequence of messages in ProtoJSON.
type body struct {
	source io.Reader
	// length is that of the whole body, or negative if it is not known.
	length int64
	meter  wiresize.Meter
	// ahead has been read from the source, and belongs to the next message.
	ahead []byte
	// taken counts the bytes of the present message that have been read.
	taken int

	maxBytes, maxMessages int
}

// Repeated names are left to protojson, which knows that runId repeats run_id, and to the validator.
var allowRepeats = jsontext.AllowDuplicateNames(true)

// Read gives the decoder up to one byte more than a message may have, and asks the meter before a
// message grows large.
func (b *body) Read(p []byte) (n int, err error) {
	if b.taken == wiresize.SmallBytes {
		size := int64(b.maxBytes)
		if b.length >= 0 {
			size = min(size, b.length)
		}
		// The decoder's buffer grows by doubling, and prepare makes a copy.
		if err := b.meter.Arriving(3 * int(size)); err != nil {
			return 0, meterError{err}
		}
	}
	if b.taken > b.maxBytes {
		return 0, io.EOF
	}
	p = p[:min(len(p), b.maxBytes+1-b.taken, wiresize.SmallBytes-b.taken%wiresize.SmallBytes)]
	if n = copy(p, b.ahead); n == 0 {
		n, err = io.ReadAtLeast(b.source, p, 1)
	} else {
		b.ahead = b.ahead[n:]
	}
	b.taken += n
	return n, err
}

// A meterError passes through the decoder to the caller as it is.
type meterError struct{ error }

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
	if err != nil {
		return err
	}
	value, messages, err := b.prepare(value)
	if err != nil {
		return err
	}
	if err := b.meter.Decoding(wiresize.Contents{Bytes: len(value), Messages: messages}.Cost()); err != nil {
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
	// Each message has a decoder of its own, so that an idle stream keeps no large buffer.
	b.taken = 0
	decoder := jsontext.NewDecoder(b, allowRepeats)
	value, err := decoder.ReadValue()
	if err == nil {
		b.ahead = slices.Concat(decoder.UnreadBuffer(), b.ahead)
	}
	switch refused, byMeter := errors.AsType[meterError](err); {
	case byMeter:
		return nil, refused.error
	case len(value) > b.maxBytes, err != nil && b.taken > b.maxBytes:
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
// out turned into base64. It counts what may become a message, and refuses too many of those, and
// any number that protojson would round.
func (b *body) prepare(value []byte) (prepared []byte, messages int, err error) {
	copied := 0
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
			return append(prepared, value[copied:]...), messages, nil
		}
		kind, member := token.Kind(), name
		name = ""
		switch within, count := decoder.StackIndex(decoder.StackDepth()); {
		case kind == '"' && within == '{' && count%2 == 1:
			name = token.String()
		case kind == '0', kind == '"' && isQuotedNumber(member, token.String(), decoder):
			if _, r := observation.ParseNumber(token.String()); r != nil {
				return nil, 0, malformed("%.200s: %s", fieldpath.Of(decoder.StackPointer()), r.GetMessage())
			}
		}
		// Any element of an array may become a message, as a google.protobuf.Value does.
		if kind == '{' || parent == '[' && kind != ']' {
			if messages++; messages > b.maxMessages {
				return nil, 0, malformed("the request holds more than %d objects and list items; send smaller batches", b.maxMessages)
			}
		}
	}
}

// isQuotedNumber reports whether a string is an invariant's or claim's number, which ProtoJSON lets be quoted.
func isQuotedNumber(member, text string, decoder *jsontext.Decoder) bool {
	return (member == "number_value" || member == "numberValue") && decoder.StackPointer().Parent().LastToken() == "value" &&
		jsontext.Value(text).Kind() == '0' && jsontext.Value(text).IsValid()
}
