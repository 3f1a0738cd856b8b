package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
	"github.com/evidex-protocol/evidex/interop/internal/wire"
)

// Step is one action of a case, and what it must yield. Members of type any are expressions or
// patterns of package tree.
type Step struct {
	// Exactly one action is set.

	// Call names an RPC. It yields the response, or a stream's responses joined into one.
	Call string
	// Submit is short for a call of Submit with these submissions, whose Want is for its results.
	Submit any
	// Send is a request to the client adapter. It yields the reply.
	Send any
	// Use names a macro, whose steps run with the variables in With.
	Use string
	// Check names a check that is written in Go, with its arguments in With.
	Check string
	// Value yields an expression's value.
	Value any
	// Each is a list. Steps run for every item, named `item`, and yield a list of their last results.
	Each any
	// Await yields what the call that was started under this name does.
	Await string
	// Restart kills the server and starts it again.
	Restart bool

	// About says what the step tries, and Rows what each item of a batch does. A failure quotes them.
	About string
	Rows  []string

	// As is the principal that calls: alice, which is the default, bob, carol, nobody or impostor.
	As string
	// When and Unless make the step depend on whether the target claims a level or feature.
	When, Unless string
	With         any
	Steps        []Step
	// Concurrently runs the items of Each all at once.
	Concurrently bool

	// Request is the call's request or, when the client streams, a list of them. Unless it says
	// otherwise, its run_id is the variable `run` and its request_id a new one. With Send, it is what a
	// failure shows in place of an encoded request.
	Request any
	// Pages follows page tokens to the end, checks each page's size, and joins the pages.
	Pages bool
	// Start leaves the call running under this name. The step waits for the first AwaitResponses responses.
	Start          string
	AwaitResponses int `yaml:"await_responses"`
	// Abandon gives up on the call as soon as it is sent, as a client does when its connection breaks.
	Abandon bool

	// Misbehave says what the server does wrong while the adapter works, and Calls is a pattern for
	// the calls that it gets, by RPC.
	Misbehave []Misbehavior
	Calls     any

	// Want is a pattern for the result. Error is one for the status of a call that must fail, or its
	// code and reason as two words; Want then applies to what was received before.
	Want, Error any
	// MayFail lets a call succeed or fail. Its result is then the response or the status.
	MayFail bool `yaml:"may_fail"`
	// Save names a variable for the result or, with Error, for the status.
	Save string
}

// Misbehavior is one thing that the server under a client does on purpose.
type Misbehavior struct {
	// Method limits it to one RPC. It spares the first Skip calls, then hits Times calls, or all.
	Method      string
	Skip, Times int
	// Fail is the status to end the call with. With AfterWork, the call is served and its reply lost;
	// with AfterEntries, a watch first delivers that many entries.
	Fail         any
	AfterWork    bool `yaml:"after_work"`
	AfterEntries int  `yaml:"after_entries"`
	// Request and Response are patches, for the messages that have the fields they name. With Entry,
	// Response applies to the LogEntry of that index instead. The variable `it` is the original.
	Request, Response any
	Entry             *uint64
}

func normalize(steps []Step) []Step {
	for i := range steps {
		s := &steps[i]
		s.expand()
		values := []*any{&s.Send, &s.Value, &s.Each, &s.With, &s.Request, &s.Calls, &s.Want, &s.Error}
		for j := range s.Misbehave {
			values = append(values, &s.Misbehave[j].Fail, &s.Misbehave[j].Request, &s.Misbehave[j].Response)
		}
		for _, v := range values {
			*v = tree.Normalize(*v)
		}
		normalize(s.Steps)
	}
	return steps
}

// expand writes out the short forms.
func (s *Step) expand() {
	if s.Submit != nil && s.Call == "" {
		s.Call, s.Request = "Submit", tree.Map{"submissions": s.Submit}
		if s.Want != nil {
			s.Want = tree.Map{"results": s.Want}
		}
	}
	if words, ok := s.Error.(string); ok {
		code, reason, hasReason := strings.Cut(words, " ")
		if s.Error = (tree.Map{"code": code}); hasReason {
			s.Error = tree.Map{"code": code, "reason": reason}
		}
	}
}

func (c *Catalog) checkSteps(steps []Step) error {
	for i, s := range steps {
		actions := []bool{s.Call != "", s.Send != nil, s.Use != "", s.Check != "", s.Value != nil, s.Each != nil, s.Await != "", s.Restart}
		if len(slices.DeleteFunc(actions, func(set bool) bool { return !set })) != 1 {
			return fmt.Errorf("step %d needs exactly one of call, submit, send, use, check, value, each, await and restart", i+1)
		}
		if s.Use != "" && c.Macros[s.Use] == nil {
			return fmt.Errorf("step %d: no macro is named %s", i+1, s.Use)
		}
		if s.Error != nil && s.Call == "" && s.Await == "" {
			return fmt.Errorf("step %d: only call and await take an error", i+1)
		}
		if s.Call != "" {
			if _, err := wire.Method(s.Call); err != nil {
				return fmt.Errorf("step %d: %w", i+1, err)
			}
		}
		if err := c.checkSteps(s.Steps); err != nil {
			return fmt.Errorf("step %d, %w", i+1, err)
		}
	}
	return nil
}

// Restarts reports whether a case kills the server, and so must run alone.
func (k Case) Restarts() bool {
	return slices.ContainsFunc(k.Steps, func(s Step) bool { return s.Restart })
}
