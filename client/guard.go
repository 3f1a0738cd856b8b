package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Guarded is an action, and what is offered for it.
type Guarded struct {
	JournalID string
	// Profile is the JSON document that the journal's policy pins.
	Profile string
	// Action, and Context if there is one, are digests: see [Digest] and [DigestJSON].
	Action, Context string
	Evidence        []Evidence
	// Key names this attempt, as a tool call's id does. The action starts at most once under one key,
	// whatever the evidence and however many uses the rule allows.
	Key string
}

// A RefusedError says why an action was not started. Its text names each unmet condition, and is fit to
// hand back to a model.
type RefusedError struct {
	Unmet []Unmet
	// Record is the index of the last record that the attempt made, for [Client.Explain].
	Record uint64
}

// Unmet is one cause of a refusal.
type Unmet struct {
	// Code is FAIL or INDETERMINATE for a profile's condition. Otherwise it is the code of a denial, the
	// reason of a refused call, or ALREADY_STARTED.
	Code    string
	Message string
}

func (e *RefusedError) Error() string {
	lines := []string{fmt.Sprintf("the action was refused (record %d):", e.Record)}
	for _, unmet := range e.Unmet {
		lines = append(lines, "- "+unmet.Code+": "+unmet.Message)
	}
	return strings.Join(lines, "\n")
}

// ErrOutcomeUnknown is for an action to wrap in its error when it cannot tell whether it took effect.
var ErrOutcomeUnknown = errors.New("the action may or may not have taken effect")

// An UnrecordedError says that the action ran and its outcome did not reach the journal. Do not act
// again: give its execution and state to [Client.FinishExecution].
type UnrecordedError struct {
	Execution uint64
	State     pb.ExecutionState
	Err       error
}

func (e *UnrecordedError) Error() string {
	return fmt.Sprintf("the action ran, but the outcome of execution %d could not be recorded: %v", e.Execution, e.Err)
}

func (e *UnrecordedError) Unwrap() error { return e.Err }

// guardTries bounds how often a guard qualifies again when another, for the same action, overtakes it.
const guardTries = 8

// Guard cites the evidence, qualifies it, asks for an authorization and starts an execution, each as a
// record of its own. Only then does it call act, once. Otherwise it returns a [*RefusedError], or the
// error of a call that failed.
//
// It records the outcome, and returns act's error. The outcome is unknown if act panics, or its error
// wraps [ErrOutcomeUnknown], an ended context, a time-out or a broken connection. Any other error is a failure.
//
// Calling it again, as after a crash, does not act twice: the server counts the uses of evidence that has
// a subject, and on evidence without one an action starts once unless it gets a new Key. Where a rule
// allows several uses, only the Key tells a repeat from the next use.
func (c *Client) Guard(ctx context.Context, g Guarded, act func(context.Context) error) (err error) {
	started, err := c.begin(ctx, g)
	if err != nil {
		return err
	}
	state := pb.ExecutionState_EXECUTION_STATE_UNKNOWN
	defer func() {
		request := &pb.FinishExecutionRequest{JournalId: g.JournalID, Execution: started, State: state}
		if _, lost := c.FinishExecution(context.WithoutCancel(ctx), request); lost != nil {
			err = errors.Join(err, &UnrecordedError{started, state, lost})
		}
	}()
	if err = act(ctx); err == nil {
		state = pb.ExecutionState_EXECUTION_STATE_SUCCEEDED
	} else if !leavesOpen(err) {
		state = pb.ExecutionState_EXECUTION_STATE_FAILED
	}
	return err
}

// leavesOpen reports whether an action that ended in this error may have taken effect all the same.
func leavesOpen(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	var timed interface{ Timeout() bool }
	return network || errors.As(err, &timed) && timed.Timeout() ||
		slices.Contains([]codes.Code{codes.Canceled, codes.DeadlineExceeded, codes.Unavailable}, status.Code(err)) ||
		slices.ContainsFunc([]error{ErrOutcomeUnknown, context.Canceled, io.EOF, io.ErrUnexpectedEOF}, func(e error) bool { return errors.Is(err, e) })
}

// begin returns the index of the execution that it started.
func (c *Client) begin(ctx context.Context, g Guarded) (uint64, error) {
	if g.Action == "" {
		return 0, errors.New("a guard needs an Action: see Digest and DigestJSON")
	}
	var indexes []uint64
	var names []string
	var missing []Unmet
	for _, evidence := range g.Evidence {
		entry, err := c.cite(ctx, g, evidence)
		if e, ok := errors.AsType[*Error](err); ok && evidence.observation != nil && (e.Reason == ReasonRecordNotFound || e.Reason == ReasonWrongWitness) {
			missing = append(missing, Unmet{e.Reason, e.Message}) // The profile decides whether it was needed.
			continue
		} else if err != nil {
			return 0, err
		}
		indexes = append(indexes, entry.GetIndex())
		names = append(names, cmp.Or(entry.GetRecord().GetEvidence().GetDigest(), strconv.FormatUint(entry.GetIndex(), 10)))
	}
	for try := 1; ; try++ {
		started, err := c.tryToStart(ctx, g, indexes, names)
		refused, ok := errors.AsType[*RefusedError](err)
		if !ok {
			return started, err
		}
		if try == guardTries || slices.ContainsFunc(refused.Unmet, func(u Unmet) bool { return u.Code != "SUPERSEDED" && u.Code != ReasonAuthorizationOutdated }) {
			refused.Unmet = append(missing, refused.Unmet...)
			return 0, refused
		}
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(rand.N(10 * time.Millisecond << try)):
		}
	}
}

func (c *Client) tryToStart(ctx context.Context, g Guarded, evidence []uint64, names []string) (uint64, error) {
	qualified, err := c.Qualify(ctx, &pb.QualifyRequest{JournalId: g.JournalID, Evidence: evidence, ProfileJson: g.Profile, ActionDigest: g.Action, ContextDigest: g.Context})
	if err != nil {
		return 0, err
	}
	q := qualified.GetRecord().GetQualification()
	decided, err := c.Authorize(ctx, &pb.AuthorizeRequest{JournalId: g.JournalID, Receipts: []string{q.GetReceipt()}, ActionDigest: g.Action, ContextDigest: g.Context})
	if err != nil {
		return 0, err
	}
	if a := decided.GetRecord().GetAuthorization(); a.GetDecision() != pb.AuthorizationDecision_AUTHORIZATION_DECISION_GRANTED {
		return 0, &RefusedError{unmet(q, a), decided.GetIndex()}
	}
	// A repeat has the same request id and a new authorization, which the server refuses.
	request := &pb.StartExecutionRequest{JournalId: g.JournalID, Authorization: decided.GetIndex(), ActionDigest: g.Action}
	if g.Key != "" {
		request.RequestId = "guard:" + Digest(strings.Join([]string{g.Action, g.Context, "key", g.Key}, "\n"))
	} else if len(q.GetSubjects()) == 0 {
		request.RequestId = "guard:" + Digest(strings.Join(append([]string{g.Action, g.Context, "evidence"}, slices.Sorted(slices.Values(names))...), "\n"))
	}
	started, err := c.StartExecution(ctx, request)
	if e, ok := errors.AsType[*Error](err); ok {
		switch e.Reason {
		case ReasonRequestIDReused:
			return 0, &RefusedError{[]Unmet{{"ALREADY_STARTED", "this attempt at the action was started before; another needs a new key"}}, decided.GetIndex()}
		case ReasonAuthorizationUsed, ReasonAuthorizationExpired, ReasonAuthorizationOutdated:
			return 0, &RefusedError{[]Unmet{{e.Reason, e.Message}}, decided.GetIndex()}
		}
	}
	return started.GetIndex(), err
}

// unmet lists the conditions that did not pass, and the denials that say more than that.
func unmet(q *pb.QualificationRecord, a *pb.AuthorizationRecord) (causes []Unmet) {
	for _, condition := range q.GetConditions() {
		if s := condition.GetStatus(); s != pb.QualificationStatus_QUALIFICATION_STATUS_PASS {
			causes = append(causes, Unmet{strings.TrimPrefix(s.String(), "QUALIFICATION_STATUS_"), condition.GetDetail()})
		}
	}
	for _, denial := range a.GetDenials() {
		if cause := (Unmet{denial.GetCode(), denial.GetMessage()}); !strings.HasPrefix(cause.Code, "STATUS_") && !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	return causes
}
