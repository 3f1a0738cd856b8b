// Package wiresize bounds what decoding a stranger's protobuf can allocate. An empty message takes
// two bytes on the wire and over a hundred in memory.
package wiresize

import (
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	// MaxMessages is more than valid content reaches in 8 MiB, at eight bytes or more to a message.
	MaxMessages = 1 << 20
	// SmallBytes is HTTP/2's first window: what a peer may send on a stream without being asked.
	SmallBytes = 64 << 10
)

// A Meter is asked before a message takes memory. It may wait for room, or refuse.
type Meter interface {
	// Arriving comes before more than SmallBytes of the message is read or decompressed, with the most
	// that its encoded forms will take.
	Arriving(bytes int) error
	// Decoding comes before the message is built, with its Cost.
	Decoding(cost int) error
}

// Contents counts what an encoded message holds.
type Contents struct {
	Bytes, Messages int
	// Items counts the members of lists that are not messages.
	Items int
}

// Cost estimates the bytes of memory that it takes to build the message and work on it.
func (c Contents) Cost() int { return 8*c.Bytes + 160*c.Messages + 32*c.Items }

// Measure counts what data holds, read as a message like m. More than MaxMessages is an error.
func Measure(data []byte, m proto.Message) (Contents, error) {
	c := Contents{Bytes: len(data)}
	if c.count(data, m.ProtoReflect().Descriptor(), 0); c.Messages > MaxMessages {
		return c, fmt.Errorf("it holds more than %d messages", MaxMessages)
	}
	return c, nil
}

// Unmarshal is proto.Unmarshal for data that holds at most MaxMessages.
func Unmarshal(data []byte, m proto.Message) error {
	if len(data) > 2*MaxMessages { // Each takes two bytes or more.
		if _, err := Measure(data, m); err != nil {
			return err
		}
	}
	return proto.Unmarshal(data, m)
}

// count stops at the first fault, which decoding will report. Nesting past decoding's limit is one.
func (c *Contents) count(data []byte, schema protoreflect.MessageDescriptor, depth int) {
	fields := schema.Fields()
	for len(data) > 0 && depth <= protowire.DefaultRecursionLimit && c.Messages <= MaxMessages {
		number, kind, length := protowire.ConsumeField(data)
		if length < 0 {
			return
		}
		switch field := fields.ByNumber(number); {
		case field == nil:
		case kind == protowire.BytesType && field.Message() != nil:
			_, _, tagLength := protowire.ConsumeTag(data)
			body, _ := protowire.ConsumeBytes(data[tagLength:])
			c.Messages++
			c.count(body, field.Message(), depth+1)
		case field.IsList():
			c.Items++
		}
		data = data[length:]
	}
}
