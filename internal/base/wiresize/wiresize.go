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
	// SafeBytes is too few to hold more than MaxMessages.
	SafeBytes = 2 * MaxMessages
)

// Check returns an error if data, read as a message like m, holds more than MaxMessages others.
func Check(data []byte, m proto.Message) error {
	if len(data) > SafeBytes && count(data, m.ProtoReflect().Descriptor(), 0) > MaxMessages {
		return fmt.Errorf("it holds more than %d messages", MaxMessages)
	}
	return nil
}

// Unmarshal is proto.Unmarshal after Check.
func Unmarshal(data []byte, m proto.Message) error {
	if err := Check(data, m); err != nil {
		return err
	}
	return proto.Unmarshal(data, m)
}

// count stops at the first fault, which decoding will report. Nesting past decoding's limit is one.
func count(data []byte, schema protoreflect.MessageDescriptor, depth int) (messages int) {
	for len(data) > 0 && depth <= protowire.DefaultRecursionLimit {
		number, kind, length := protowire.ConsumeField(data)
		if length < 0 {
			break
		}
		if field := schema.Fields().ByNumber(number); kind == protowire.BytesType && field != nil && field.Message() != nil {
			_, _, tagLength := protowire.ConsumeTag(data)
			body, _ := protowire.ConsumeBytes(data[tagLength:])
			messages += 1 + count(body, field.Message(), depth+1)
		}
		data = data[length:]
	}
	return messages
}
