package server

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	middleware "github.com/grpc-ecosystem/go-grpc-middleware/v2"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// interceptors returns the one chain that every call passes: recovery, metrics, and then admit.
func (s *Server) interceptors() ([]grpc.UnaryServerInterceptor, []grpc.StreamServerInterceptor) {
	onPanic := recovery.WithRecoveryHandlerContext(func(ctx context.Context, p any) error {
		s.config.Logger.ErrorContext(ctx, "panic", "type", fmt.Sprintf("%T", p), "stack", string(debug.Stack()))
		return status.Error(codes.Internal, internalMessage)
	})
	unary := func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (response any, err error) {
		err = s.admit(ctx, info.FullMethod, func(ctx context.Context) error {
			response, err = handler(ctx, request)
			return err
		})
		return response, err
	}
	streaming := func(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
		if !isEvidex(info.FullMethod) {
			return handler(service, stream)
		}
		return s.admit(stream.Context(), info.FullMethod, func(ctx context.Context) error {
			release, err := s.throttle.openStream(caller(ctx))
			if err != nil {
				return err
			}
			defer release()
			return handler(service, impatientStream{&middleware.WrappedServerStream{ServerStream: stream, WrappedContext: ctx}, s.config.StallTimeout})
		})
	}
	return []grpc.UnaryServerInterceptor{recovery.UnaryServerInterceptor(onPanic), s.monitor.calls.UnaryServerInterceptor(), unary},
		[]grpc.StreamServerInterceptor{recovery.StreamServerInterceptor(onPanic), s.monitor.calls.StreamServerInterceptor(), streaming}
}

// isEvidex leaves out health and reflection, which tell nothing of any principal and need no token.
func isEvidex(method string) bool { return strings.HasPrefix(method, "/evidex.") }

// admit authenticates and throttles a call, runs it, gives its error a status, and logs it.
func (s *Server) admit(ctx context.Context, method string, call func(context.Context) error) error {
	if !isEvidex(method) {
		return call(ctx)
	}
	finish := s.monitor.start(ctx, method)
	name, err := s.auth.identify(ctx)
	if err == nil {
		err = s.throttle.call(name)
	}
	if err == nil {
		err = call(withCaller(ctx, name))
	}
	sent, hidden := toStatus(err)
	finish(name, sent, hidden)
	return sent
}

type callerKey struct{}

func withCaller(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, callerKey{}, name)
}

// caller returns the principal of the call that a handler is serving.
func caller(ctx context.Context) string { return ctx.Value(callerKey{}).(string) }
