package play

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
	"github.com/evidex-protocol/evidex/interop/internal/wire"
)

// maxPageBytes is the protocol's limit on one page.
const maxPageBytes = 4 << 20

// pending is a call that runs while later steps do.
type pending struct {
	done    chan struct{}
	outcome outcome
	err     error
}

func (p *Player) call(ctx context.Context, step catalog.Step) (outcome, error) {
	method, err := wire.Method(step.Call)
	if err != nil {
		return outcome{}, err
	}
	request, err := p.scope.Eval(withDefaults(method, step.Request))
	if err != nil {
		return outcome{}, err
	}
	switch {
	case step.Pages:
		return p.pages(ctx, method, request)
	case step.Abandon:
		// Whether the server still acts on it is open, so the steps that follow must allow for both.
		ctx, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		_, err := p.invoke(ctx, method, request, nil)
		return outcome{}, err
	case step.Start != "":
		p.start(ctx, step, method, request)
		return outcome{}, nil
	}
	return p.invoke(ctx, method, request, nil)
}

// defaults has the request fields that nearly every step would otherwise have to spell out.
var defaults = tree.Map{"run_id": "${run}", "journal_id": "${journal}", "request_id": "${fresh}"}

func withDefaults(method protoreflect.MethodDescriptor, request any) any {
	given, isObject := request.(tree.Map)
	if request != nil && !isObject || tree.IsCall(given) {
		return request
	}
	filled := tree.Map{}
	for name, value := range defaults {
		if method.Input().Fields().ByName(protoreflect.Name(name)) != nil {
			filled[name] = value
		}
	}
	maps.Copy(filled, given)
	return filled
}

func (p *Player) start(ctx context.Context, step catalog.Step, method protoreflect.MethodDescriptor, request any) {
	call := &pending{done: make(chan struct{})}
	p.started[step.Start] = call
	first := make(chan struct{})
	signal := sync.OnceFunc(func() { close(first) })
	go func() {
		defer close(call.done)
		defer signal()
		received := 0
		call.outcome, call.err = p.invoke(ctx, method, request, func(proto.Message) {
			if received++; received == step.AwaitResponses {
				signal()
			}
		})
	}()
	if step.AwaitResponses > 0 {
		<-first
	}
}

func (p *Player) await(name string) (outcome, error) {
	call := p.started[name]
	if call == nil {
		return outcome{}, fmt.Errorf("no call was started as %s", name)
	}
	<-call.done
	return call.outcome, call.err
}

func (p *Player) token() string {
	if p.as == "impostor" {
		return "not-a-token-of-this-server"
	}
	return p.target.Tokens[p.as]
}

// invoke makes one call, and waits out a server's rate limit. Each response goes to seen, if it is set.
func (p *Player) invoke(ctx context.Context, method protoreflect.MethodDescriptor, request any, seen func(proto.Message)) (outcome, error) {
	call := proxy.Call{Method: method, Token: p.token()}
	requests, isList := request.([]any)
	if !isList {
		requests = []any{request}
	}
	for _, request := range requests {
		data, err := wire.Encode(method.Input(), request)
		if err != nil {
			return outcome{}, err
		}
		call.Requests = append(call.Requests, data)
	}
	for {
		o := outcome{request: request}
		var parts []any
		err := p.target.Server(ctx, call, func(response proto.Message) error {
			parts = append(parts, wire.Decode(response))
			if seen != nil {
				seen(response)
			}
			return nil
		})
		if method.IsStreamingServer() {
			o.result = join(parts)
		} else if len(parts) > 0 {
			o.result = parts[0]
		}
		if err == nil {
			return o, nil
		}
		o.status = wire.DecodeStatus(err)
		wait, _ := o.status["retry_ms"].(float64)
		if o.status["reason"] != "RATE_LIMITED" || !sleep(ctx, time.Duration(wait+1)*time.Millisecond) {
			return o, nil
		}
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// join makes one response of several: lists and chunks are concatenated, other members are the
// last's, and `parts` has the responses themselves.
func join(parts []any) tree.Map {
	joined := tree.Map{"parts": parts}
	var chunks strings.Builder
	for _, part := range parts {
		for name, member := range part.(tree.Map) {
			if items, ok := member.([]any); ok {
				earlier, _ := joined[name].([]any)
				member = append(earlier, items...)
			} else if chunk, ok := member.(string); ok && name == "chunk" {
				chunks.WriteString(chunk)
				member = chunks.String()
			}
			joined[name] = member
		}
	}
	return joined
}

// pages follows a listing to its end, and checks what the protocol says of every page.
func (p *Player) pages(ctx context.Context, method protoreflect.MethodDescriptor, request any) (outcome, error) {
	all := outcome{request: request}
	next := tree.Map{}
	if members, ok := request.(tree.Map); ok {
		maps.Copy(next, members)
	}
	limit, _ := tree.Get(p.target.Variables, "capabilities.limits.max_page_items").(float64)
	if asked, _ := next["page_size"].(float64); asked > 0 {
		limit = min(limit, asked)
	}
	var parts []any
	tokens := map[any]bool{}
	for len(all.problems) == 0 && next["page_token"] != "" {
		var size int
		page, err := p.invoke(ctx, method, next, func(response proto.Message) { size = proto.Size(response) })
		if err != nil || page.status != nil {
			return page, err
		}
		parts = append(parts, page.result)
		token := tree.Get(page.result, "next_page_token")
		// Every listing has its items as its first field.
		items, _ := tree.Get(page.result, string(method.Output().Fields().Get(0).Name())).([]any)
		fault := func(format string, args ...any) {
			all.problems = append(all.problems, fmt.Sprintf("page %d ", len(parts))+fmt.Sprintf(format, args...))
		}
		switch {
		case float64(len(items)) > limit:
			fault("has %d items, and may have at most %.0f", len(items), limit)
		case size > maxPageBytes:
			fault("has %d bytes, and may have at most 4 MiB", size)
		case len(items) == 0 && token != "":
			fault("is empty, and is not the last")
		case tokens[token]:
			fault("repeats an earlier page token")
		}
		tokens[token], next["page_token"] = true, token
	}
	all.result = join(parts)
	return all, nil
}

// Call makes an RPC for a check, as the step's principal, and follows its pages if it has any. A
// failed call is a *Failure.
func (p *Player) Call(ctx context.Context, name string, request tree.Map) (any, error) {
	method, err := wire.Method(name)
	if err != nil {
		return nil, err
	}
	var o outcome
	if method.Output().Fields().ByName("next_page_token") != nil {
		o, err = p.pages(ctx, method, request)
	} else {
		o, err = p.invoke(ctx, method, request, nil)
	}
	if err != nil {
		return nil, err
	}
	result, err := p.judge(catalog.Step{}, o)
	if failure, ok := err.(*Failure); ok { //nolint:errorlint // judge does not wrap.
		failure.Step = name
	}
	return result, err
}

// Capabilities asks a server what it implements, as the bearer of a token.
func Capabilities(ctx context.Context, server proxy.Handler, token string) (any, error) {
	p := &Player{target: &Target{Server: server, Tokens: map[string]string{"": token}}}
	method, err := wire.Method("GetCapabilities")
	if err != nil {
		return nil, err
	}
	o, err := p.invoke(ctx, method, nil, nil)
	if o.status != nil {
		return nil, wire.EncodeStatus(o.status)
	}
	return o.result, err
}
