package server

import (
	"context"
	"slices"
	"sync/atomic"

	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/budget"
	"github.com/evidex-protocol/evidex/internal/base/wiresize"
)

// A link carries the messages of one call, and gives up on a peer that stalls.
type link interface {
	Context() context.Context
	// Receive decodes the next request, or returns io.EOF.
	Receive(proto.Message, wiresize.Meter) error
	// Send calls written once, perhaps after it has returned, when the response takes no more memory.
	Send(response proto.Message, written func()) error
}

// A call is the stream that a handler sees. It charges each message to the caller's budgets. Calls of
// public methods have no caller and are charged nothing: their messages are small, and their number bounded.
type call struct {
	method  *method
	budgets *budgets
	link    link
	ctx     context.Context
	caller  string

	arriving, request, reply *budget.Lease

	// open counts the handler and each response that is not yet written. The last to end calls uncount.
	open    atomic.Int32
	uncount func()
}

type callKey struct{}

func newCall(m *method, l link, uncount func()) *call {
	c := &call{method: m, budgets: &m.server.budgets, link: l, ctx: l.Context(), uncount: uncount}
	c.open.Store(1)
	return c
}

// admitted makes an anonymous call a principal's, and counts it as that from now on.
func (c *call) admitted(name string, uncount func()) {
	c.uncount()
	c.caller, c.uncount = name, uncount
	c.ctx = context.WithValue(withCaller(c.ctx, name), callKey{}, c)
}

// end follows the handler's return.
func (c *call) end() {
	c.request.Release()
	c.reply.Release()
	c.closeOne()
}

func (c *call) closeOne() {
	if c.open.Add(-1) == 0 {
		c.uncount()
	}
}

func (c *call) Context() context.Context   { return c.ctx }
func (*call) SetHeader(metadata.MD) error  { return nil }
func (*call) SendHeader(metadata.MD) error { return nil }
func (*call) SetTrailer(metadata.MD)       {}

// RecvMsg takes it that the handler is done with the request before, so an idle stream holds nothing.
func (c *call) RecvMsg(m any) error {
	c.request.Release()
	err := c.link.Receive(m.(proto.Message), c)
	c.arriving.Release()
	if err != nil || c.method.public || c.method.allowance == 0 {
		return err
	}
	return c.setAside(c.method.allowance)
}

// Arriving implements wiresize.Meter.
func (c *call) Arriving(bytes int) (err error) {
	if c.arriving.Release(); !c.method.public {
		c.arriving, err = c.budgets.arriving.Acquire(c.ctx, c.caller, bytes)
	}
	return err
}

// Decoding implements wiresize.Meter.
func (c *call) Decoding(cost int) (err error) {
	switch {
	case c.method.public:
	case cost <= maxLightCost:
		c.request, err = c.budgets.light.Acquire(c.ctx, c.caller, cost)
	default:
		c.request, err = c.budgets.bulky.Acquire(c.ctx, c.caller, min(cost, maxCost))
	}
	return err
}

// setAside waits for the memory in which to build the next response.
func (c *call) setAside(bytes int) (err error) {
	c.reply.Release()
	c.reply, err = c.budgets.replies.Acquire(c.ctx, c.caller, bytes)
	return err
}

// setAsidePage is for a handler that is about to build a page and send it on a stream.
func setAsidePage(ctx context.Context) error { return ctx.Value(callKey{}).(*call).setAside(pageCost) }

// confirm precedes the response to a write. A repeated call is answered from what its first try stored,
// and that try may have failed because the commit never reached the standby.
func (c *call) confirm(response proto.Message) error {
	submitted, _ := response.(*pb.SubmitResponse)
	committed := slices.ContainsFunc(submitted.GetResults(), func(r *pb.SubmissionResult) bool { return !r.GetDuplicate() })
	if !c.method.writes || committed {
		return nil
	}
	return c.method.server.store.Confirm(c.ctx)
}

func (c *call) SendMsg(m any) error {
	response := m.(proto.Message)
	if err := c.confirm(response); err != nil {
		return err
	}
	size := proto.Size(response)
	if c.reply == nil && size > freeBytes && !c.method.public {
		if !c.method.ServerStreams {
			c.request.Resize(size) // The handler has returned, and only its response remains.
		}
		if err := c.setAside(size); err != nil {
			return err
		}
	}
	if !c.method.ServerStreams {
		c.request.Release()
	}
	reply := c.reply
	c.reply = nil
	reply.Resize(size)
	c.open.Add(1)
	return c.link.Send(response, func() {
		reply.Release()
		c.closeOne()
	})
}
