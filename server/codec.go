package server

import (
	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/internal/base/wiresize"
)

// boundedCodec is the protobuf codec, but counts a large request's messages before it builds them.
type boundedCodec struct{ encoding.CodecV2 }

func newBoundedCodec() boundedCodec { return boundedCodec{encoding.GetCodecV2(grpcproto.Name)} }

func (c boundedCodec) Unmarshal(data mem.BufferSlice, v any) error {
	if m, ok := v.(proto.Message); ok && data.Len() > wiresize.SafeBytes {
		if err := wiresize.Check(data.Materialize(), m); err != nil {
			return err
		}
	}
	return c.CodecV2.Unmarshal(data, v)
}
