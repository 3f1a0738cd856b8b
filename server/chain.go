package server

import (
	"context"
	"fmt"
	"net"
	"runtime/debug"
	"strings"

	middleware "github.com/grpc-ecosystem/go-grpc-middleware/v2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/evidex-protocol/evidex/internal/base/conntable"
)

// A method is served the same way over gRPC and HTTP/JSON. Unary methods are run as streams too,
// since gRPC would otherwise decode their requests before any interceptor could refuse the caller.
type method struct {
	grpc.StreamDesc
	server         *Server
	implementation any
	path           string
	// public is set for health and reflection, which tell nothing of any principal and need no token.
	public bool
	// allowance is the memory that a unary call sets aside for its response before it runs.
	allowance int
	// writes is set if a call may store something.
	writes bool
}

func (m *method) isStream() bool { return m.ClientStreams || m.ServerStreams }

// methodsOf returns a service's methods, each of which records its metrics.
func (s *Server) methodsOf(service *grpc.ServiceDesc, implementation any) (methods []*method) {
	add := func(desc grpc.StreamDesc) *method {
		m := &method{StreamDesc: desc, server: s, implementation: implementation, path: "/" + service.ServiceName + "/" + desc.StreamName}
		m.public = !strings.HasPrefix(service.ServiceName, "evidex.")
		options, _ := descriptorOf(service.ServiceName + "." + desc.StreamName).Options().(*descriptorpb.MethodOptions)
		m.writes = !m.public && options.GetIdempotencyLevel() != descriptorpb.MethodOptions_NO_SIDE_EFFECTS
		methods = append(methods, m)
		return m
	}
	for _, desc := range service.Streams {
		add(desc)
	}
	for _, unary := range service.Methods {
		add(grpc.StreamDesc{StreamName: unary.MethodName, Handler: func(implementation any, stream grpc.ServerStream) error {
			response, err := unary.Handler(implementation, stream.Context(), stream.RecvMsg, nil)
			if err != nil {
				return err
			}
			return stream.SendMsg(response)
		}}).allowance = allowanceOf(service.ServiceName + "." + unary.MethodName)
	}
	return methods
}

func descriptorOf(method string) protoreflect.MethodDescriptor {
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(method))
	return found.(protoreflect.MethodDescriptor)
}

func allowanceOf(method string) int {
	switch fields := descriptorOf(method).Output().Fields(); {
	case fields.ByName("next_page_token") != nil:
		return pageCost
	case fields.ByName("results") != nil:
		return 0 // The results of a batch are part of its request's cost.
	}
	return replyCost
}

// A visit is a call's place on its connection. The call counts as anonymous there until it leaves.
type visit struct {
	conn  *conntable.Conn
	leave func()
}

func newVisit(local net.Addr) visit {
	conn := conntable.Of(local)
	return visit{conn, conn.Anonymous()}
}

// serve is the one path of every call: metrics, recovery, and then admit.
func (m *method) serve(l link, v visit) error {
	c := newCall(m, l, v.leave)
	defer c.end()
	calls := m.server.monitor.calls
	if m.isStream() {
		info := &grpc.StreamServerInfo{FullMethod: m.path, IsClientStream: m.ClientStreams, IsServerStream: m.ServerStreams}
		return calls.StreamServerInterceptor()(nil, c, info, func(_ any, counted grpc.ServerStream) error { return m.admit(c, v, counted) })
	}
	_, err := calls.UnaryServerInterceptor()(c.ctx, nil, &grpc.UnaryServerInfo{FullMethod: m.path}, func(context.Context, any) (any, error) {
		return nil, m.admit(c, v, c)
	})
	return err
}

// admit authenticates and throttles a call before any of its request is read, runs it, gives its
// error a status, and logs it. The stream is c, or a wrapper of it.
func (m *method) admit(c *call, v visit, stream grpc.ServerStream) (err error) {
	s := m.server
	defer func() {
		if p := recover(); p != nil {
			s.config.Logger.ErrorContext(c.ctx, "panic", "type", fmt.Sprintf("%T", p), "stack", string(debug.Stack()))
			err = status.Error(codes.Internal, internalMessage)
		}
	}()
	if m.public {
		return m.Handler(m.implementation, stream)
	}
	finish := s.monitor.start(c.ctx, m.path)
	name, err := s.auth.identify(c.ctx)
	if err == nil {
		v.conn.Claim(name)
		err = m.run(c, name, stream)
	}
	sent, hidden := toStatus(err)
	finish(name, sent, hidden)
	return sent
}

func (m *method) run(c *call, name string, stream grpc.ServerStream) error {
	s := m.server
	if err := s.throttle.call(name); err != nil {
		return err
	}
	end, err := s.throttle.begin(name, m.isStream())
	if err != nil {
		return err
	}
	c.admitted(name, end)
	if m.ClientStreams {
		turn, err := s.budgets.uploads.Acquire(c.ctx, name, 1)
		if err != nil {
			return err
		}
		defer turn.Release()
	}
	return m.Handler(m.implementation, &middleware.WrappedServerStream{ServerStream: stream, WrappedContext: c.ctx})
}

type callerKey struct{}

func withCaller(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, callerKey{}, name)
}

// caller returns the principal of the call that a handler is serving.
func caller(ctx context.Context) string { return ctx.Value(callerKey{}).(string) }
