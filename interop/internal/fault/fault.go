// Package fault holds implementations that are wrong on purpose: the reference server and the Go
// client, each with one realistic mistake wrapped around it. The suite's tests show that every one
// is caught, and so that the cases can fail.
package fault

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/interop/internal/proxy"
	"github.com/evidex-protocol/evidex/interop/internal/wire"
)

// Fault is one mistake. Exactly one of Server and Client is set.
type Fault struct {
	Name string
	// Breaks has the ids of requirements that it violates. For each, a case that cites it must fail.
	Breaks []string
	Server Wrapper
	Client func(Ask) Ask
}

// Harmless returns a fault of the same kind that changes nothing, as a control.
func (f Fault) Harmless() Fault {
	unchanged := requests(func(proto.Message) {})
	if f.Server != nil {
		return Fault{Server: unchanged}
	}
	return Fault{Client: onTheWire(unchanged)}
}

// A Wrapper makes a faulty server of a correct one. Each call of it starts with no state.
type Wrapper func(Backend) proxy.Handler

// Backend is the correct server behind a fault.
type Backend struct {
	Serve proxy.Handler
	// Owner is the token of the principal that most cases act as.
	Owner string
	// Restarted is set once a case has had the server killed.
	Restarted *atomic.Bool
}

var all []Fault

// All returns the faults, by name.
func All() []Fault {
	return slices.SortedFunc(slices.Values(all), func(a, b Fault) int { return strings.Compare(a.Name, b.Name) })
}

// server adds a faulty server that breaks the requirements with these ids. Call it from init.
func server(name, breaks string, wrap Wrapper) {
	all = append(all, Fault{Name: "server/" + name, Breaks: strings.Fields(breaks), Server: wrap})
}

// rpc is one call on its way to the backend.
type rpc struct {
	Backend
	ctx  context.Context
	call proxy.Call
}

// ask makes a unary call to the backend as the same caller. The request's type names the RPC.
func ask[Response proto.Message](r rpc, request proto.Message) (response Response, err error) {
	call := proxy.Call{Token: r.call.Token}
	if call.Method, err = wire.Method(strings.TrimSuffix(string(proto.MessageName(request).Name()), "Request")); err != nil {
		return response, err
	}
	if call, err = call.With(request); err != nil {
		return response, err
	}
	err = r.Serve(r.ctx, call, func(m proto.Message) error {
		response = m.(Response)
		return nil
	})
	return response, err
}

// replace serves the unary calls that have this type of request in its own way.
func replace[Request, Response proto.Message](serve func(rpc, Request) (Response, error)) Wrapper {
	return func(b Backend) proxy.Handler {
		return func(ctx context.Context, call proxy.Call, send func(proto.Message) error) error {
			decoded, err := call.Request()
			request, ok := decoded.(Request)
			if err != nil || !ok {
				return b.Serve(ctx, call, send)
			}
			response, err := serve(rpc{b, ctx, call}, request)
			if err != nil {
				return err
			}
			return send(response)
		}
	}
}

// requests changes the requests of one type, or of all if that is proto.Message.
func requests[Request proto.Message](change func(Request)) Wrapper {
	return func(b Backend) proxy.Handler {
		return func(ctx context.Context, call proxy.Call, send func(proto.Message) error) error {
			decoded, err := call.Request()
			if request, ok := decoded.(Request); ok && err == nil && len(call.Requests) == 1 {
				change(request)
				if call, err = call.With(request); err != nil {
					return err
				}
			}
			return b.Serve(ctx, call, send)
		}
	}
}

// responses changes the responses of one type.
func responses[Response proto.Message](change func(Response)) Wrapper {
	return func(b Backend) proxy.Handler {
		return func(ctx context.Context, call proxy.Call, send func(proto.Message) error) error {
			return b.Serve(ctx, call, func(m proto.Message) error {
				if response, ok := m.(Response); ok {
					change(response)
				}
				return send(m)
			})
		}
	}
}

// failing steps in when the backend refuses a call for that reason, or with that code.
func failing(cause string, instead func(r rpc, err error, send func(proto.Message) error) error) Wrapper {
	return func(b Backend) proxy.Handler {
		return func(ctx context.Context, call proxy.Call, send func(proto.Message) error) error {
			err := b.Serve(ctx, call, send)
			if status := wire.DecodeStatus(err); err != nil && (status["reason"] == cause || status["code"] == cause) {
				return instead(rpc{b, ctx, call}, err, send)
			}
			return err
		}
	}
}

// overlooks leaves out the check behind a refusal in the named RPCs, or in all, by serving the call as
// the owner's.
func overlooks(cause string, methods ...string) Wrapper {
	return failing(cause, func(r rpc, err error, send func(proto.Message) error) error {
		if len(methods) > 0 && !slices.Contains(methods, r.call.Name()) {
			return err
		}
		r.call.Token = r.Owner
		return r.Serve(r.ctx, r.call, send)
	})
}

// stateful makes a wrapper anew for each server, so that it can keep state.
func stateful(build func() Wrapper) Wrapper {
	return func(b Backend) proxy.Handler { return build()(b) }
}

// both puts one wrapper around another.
func both(outer, inner Wrapper) Wrapper {
	return func(b Backend) proxy.Handler {
		b.Serve = inner(b)
		return outer(b)
	}
}
