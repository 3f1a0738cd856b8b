package play

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
	"github.com/evidex-protocol/evidex/interop/internal/wire"
)

// send puts a request to the adapter. A request that opens or names a run gets a server of its
// own, which records the calls and misbehaves as the step says.
func (p *Player) send(ctx context.Context, step catalog.Step) (outcome, error) {
	v, err := p.scope.Eval(step.Send)
	request, _ := v.(tree.Map)
	if err != nil {
		return outcome{}, err
	}
	o := outcome{request: maps.Clone(request)}
	s := &stage{scope: p.scope.With(nil), token: p.token(), calls: tree.Map{}, ended: map[string]time.Time{}}
	stop := func() {}
	if request["op"] == "open" || request["run_id"] != nil {
		handler := p.target.Server
		for _, misbehavior := range step.Misbehave {
			handler = s.misbehave(misbehavior, handler)
		}
		if request["address"], stop, err = proxy.Listen(s.record(handler)); err != nil {
			return o, err
		}
		request["token"] = p.token()
	}
	reply, err := p.target.Ask(ctx, request)
	stop()
	if step.Request != nil {
		o.request = p.scope.Resolve(step.Request)
	}
	if err != nil {
		o.problems = []string{err.Error()}
		return o, nil
	}
	o.result = reply
	if step.Calls != nil {
		o.problems, err = p.scope.Match(tree.Map{"calls": step.Calls}, tree.Map{"calls": s.calls})
	}
	if s.withoutToken != "" {
		o.problems = append(o.problems, "the client called "+s.withoutToken+" without its token")
	}
	return o, errors.Join(err, s.err)
}

// stage is the server that a client meets during one request.
type stage struct {
	scope *tree.Scope
	token string

	mu sync.Mutex
	// calls lists, by RPC, each call's `request`, its `bytes`, and `waited_ms` since the last one ended.
	calls        tree.Map
	ended        map[string]time.Time
	withoutToken string
	// err is a fault in the case.
	err error
}

func (s *stage) record(next proxy.Handler) proxy.Handler {
	return func(ctx context.Context, call proxy.Call, send func(proto.Message) error) error {
		arrived := time.Now()
		request, _ := call.Request() // The server behind refuses what does not decode.
		record := tree.Map{"request": wire.Decode(request), "bytes": float64(proto.Size(request))}
		s.mu.Lock()
		if last, ok := s.ended[call.Name()]; ok {
			record["waited_ms"] = arrived.Sub(last).Seconds() * 1000
		}
		s.calls[call.Name()] = append(asList(s.calls[call.Name()]), record)
		if call.Token != s.token {
			s.withoutToken = call.Name()
		}
		s.mu.Unlock()

		err := next(ctx, call, send)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.ended[call.Name()] = time.Now()
		return err
	}
}

var errCut = errors.New("the stream is cut here")

func (s *stage) misbehave(m catalog.Misbehavior, next proxy.Handler) proxy.Handler {
	var seen int
	applies := func(call proxy.Call) bool {
		if m.Method != "" && m.Method != call.Name() {
			return false
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		seen++
		return seen > m.Skip && (m.Times == 0 || seen <= m.Skip+m.Times)
	}
	return func(ctx context.Context, call proxy.Call, send func(proto.Message) error) error {
		if !applies(call) {
			return next(ctx, call, send)
		}
		if m.Fail != nil {
			if m.AfterWork || m.AfterEntries > 0 {
				_ = next(ctx, call, deliverEntries(m.AfterEntries, send)) // The status is the case's.
			}
			failure, err := s.scope.Eval(m.Fail)
			s.blameCase(err)
			return wire.EncodeStatus(failure)
		}
		if request, err := call.Request(); err == nil && m.Request != nil {
			s.patch(request, m.Request)
			if call, err = call.With(request); err != nil {
				return err
			}
		}
		return next(ctx, call, func(response proto.Message) error {
			if m.Entry == nil {
				s.patch(response, m.Response)
			} else if page, ok := response.(interface{ GetEntries() []*pb.LogEntry }); ok {
				for _, entry := range page.GetEntries() {
					if entry.GetIndex() == *m.Entry {
						s.patch(entry, m.Response)
					}
				}
			}
			return send(response)
		})
	}
}

// deliverEntries passes on the first n entries of a watch, and nothing of any other call.
func deliverEntries(n int, send func(proto.Message) error) func(proto.Message) error {
	return func(response proto.Message) error {
		watched, ok := response.(*pb.WatchEntriesResponse)
		if !ok || n == 0 {
			return errCut
		}
		watched.Entries = watched.Entries[:min(n, len(watched.Entries))]
		n -= len(watched.Entries)
		if err := send(watched); err != nil || n > 0 {
			return err
		}
		return errCut
	}
}

// patch changes a message in place, unless it lacks something that the patch goes through.
func (s *stage) patch(message proto.Message, changes any) {
	paths, _ := changes.(tree.Map)
	original := wire.Decode(message)
	for path := range paths {
		needed := path[:max(0, strings.LastIndex(path, "."))]
		if needed == "" && path != "_raw" {
			needed = path
		}
		if needed != "" && tree.Get(original, needed) == nil {
			return
		}
	}
	expression := tree.Map{"$from": "it"}
	maps.Copy(expression, paths)
	patched, err := s.scope.With(tree.Map{"it": original}).Eval(expression)
	var data []byte
	if err == nil {
		data, err = wire.Encode(message.ProtoReflect().Descriptor(), patched)
	}
	if err == nil {
		err = proto.Unmarshal(data, message)
	}
	s.blameCase(err)
}

func (s *stage) blameCase(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = errors.Join(s.err, err)
}
