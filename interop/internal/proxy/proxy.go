// Package proxy puts a gRPC server in front of an evidex server, and lets Go functions change what
// passes through. It is how the suite gets servers that misbehave without touching the real one.
package proxy

import (
	"context"
	"errors"
	"io"
	"math"
	"net"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/evidex-protocol/evidex/interop/internal/wire"
)

// Call is one RPC, with all its requests read.
type Call struct {
	Method protoreflect.MethodDescriptor
	// Token is the bearer token, or empty if there is none.
	Token string
	// Requests has one message, unless the client streams.
	Requests [][]byte
}

// Name is the RPC's bare name, such as "Submit".
func (c Call) Name() string { return string(c.Method.Name()) }

// Request decodes the first request.
func (c Call) Request() (proto.Message, error) {
	request := wire.New(c.Method.Input())
	if len(c.Requests) == 0 {
		return request, nil
	}
	return request, proto.Unmarshal(c.Requests[0], request)
}

// With returns the call with another request.
func (c Call) With(request proto.Message) (Call, error) {
	data, err := proto.Marshal(request)
	c.Requests = [][]byte{data}
	return c, err
}

// A Handler serves a call, and passes each response to send.
type Handler func(ctx context.Context, call Call, send func(proto.Message) error) error

// Forward returns the handler that makes each call on a connection.
func Forward(conn grpc.ClientConnInterface) Handler {
	return func(ctx context.Context, call Call, send func(proto.Message) error) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		if call.Token != "" {
			ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+call.Token)
		}
		shape := &grpc.StreamDesc{ClientStreams: call.Method.IsStreamingClient(), ServerStreams: call.Method.IsStreamingServer()}
		stream, err := conn.NewStream(ctx, shape, wire.Path(call.Method), grpc.ForceCodec(wire.Codec{}))
		if err != nil {
			return err
		}
		for _, request := range call.Requests {
			// After io.EOF, RecvMsg has the status.
			if err := stream.SendMsg(request); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
		}
		if err := stream.CloseSend(); err != nil {
			return err
		}
		return receive(stream, call.Method, send)
	}
}

func receive(stream grpc.ClientStream, method protoreflect.MethodDescriptor, send func(proto.Message) error) error {
	for received := false; ; received = true {
		response := wire.New(method.Output())
		err := stream.RecvMsg(response)
		if errors.Is(err, io.EOF) && (received || method.IsStreamingServer()) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := send(response); err != nil {
			return err
		}
	}
}

// Listen serves every evidex RPC with the handler on a loopback port, until stop is called.
func Listen(handler Handler) (address string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := grpc.NewServer(
		grpc.ForceServerCodec(wire.Codec{}),
		grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.WaitForHandlers(true),
		grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error { return serve(handler, stream) }),
	)
	go func() { _ = server.Serve(listener) }() // It fails only once stopped, or in ways that callers see.
	return listener.Addr().String(), server.Stop, nil
}

func serve(handler Handler, stream grpc.ServerStream) error {
	path, _ := grpc.MethodFromServerStream(stream)
	method, err := wire.Method(path)
	if err != nil {
		return status.Error(codes.Unimplemented, err.Error())
	}
	call := Call{Method: method}
	for _, header := range metadata.ValueFromIncomingContext(stream.Context(), "authorization") {
		call.Token = strings.TrimPrefix(header, "Bearer ")
	}
	for method.IsStreamingClient() || len(call.Requests) == 0 {
		var request []byte
		if err := stream.RecvMsg(&request); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		call.Requests = append(call.Requests, request)
	}
	return handler(stream.Context(), call, func(response proto.Message) error { return stream.SendMsg(response) })
}
