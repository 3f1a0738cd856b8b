package server

import (
	"fmt"

	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// maxNestedMessages bounds what decoding one request can allocate. An empty message takes two bytes
// on the wire and over a hundred in memory; a valid one takes about eight or more on the wire.
const maxNestedMessages = maxRequestBytes / 8

// boundedCodec is the protobuf codec, but counts a large request's messages before it builds them.
type boundedCodec struct{ encoding.CodecV2 }

func newBoundedCodec() boundedCodec { return boundedCodec{encoding.GetCodecV2(grpcproto.Name)} }

func (c boundedCodec) Unmarshal(data mem.BufferSlice, v any) error {
	if m, ok := v.(proto.Message); ok && data.Len() > 2*maxNestedMessages {
		if countMessages(data.Materialize(), m.ProtoReflect().Descriptor()) > maxNestedMessages {
			return fmt.Errorf("the request holds more than %d messages; send smaller batches", maxNestedMessages)
		}
	}
	return c.CodecV2.Unmarshal(data, v)
}

// countMessages stops at the first fault, which decoding will report. No request's schema is recursive.
func countMessages(data []byte, schema protoreflect.MessageDescriptor) (count int) {
	for len(data) > 0 {
		number, kind, length := protowire.ConsumeField(data)
		if length < 0 {
			break
		}
		if field := schema.Fields().ByNumber(number); kind == protowire.BytesType && field != nil && field.Message() != nil {
			_, _, tagLength := protowire.ConsumeTag(data)
			body, _ := protowire.ConsumeBytes(data[tagLength:])
			count += 1 + countMessages(body, field.Message())
		}
		data = data[length:]
	}
	return count
}
