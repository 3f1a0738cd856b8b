package client

import (
	"errors"
	"fmt"
	"io"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// An Error is a call that failed.
type Error struct {
	Code codes.Code
	// Reason is the protocol's code for the cause, such as RUN_SEALED. It is empty when the failure
	// is the transport's.
	Reason  string
	Message string
	// Conflict is set with ReasonFork and ReasonRollback, if the server gave its evidence.
	Conflict *Conflict

	status     *status.Status
	retryAfter *time.Duration
}

// A Conflict is two signed checkpoints of one run, of which the offered one does not extend the other.
// Keep both: they show anyone who has the recorder's public key what it signed.
type Conflict struct {
	OnRecord, Offered string
}

func (e *Error) Error() string {
	if e.Reason == "" {
		return fmt.Sprintf("%s (%s)", e.Message, e.Code)
	}
	return fmt.Sprintf("%s (%s)", e.Message, e.Reason)
}

// GRPCStatus returns the status that the call ended with, so that status.Code works on an Error.
func (e *Error) GRPCStatus() *status.Status { return e.status }

// ReasonOf returns the protocol's reason code in an [*Error] or [*RejectionError], or "".
func ReasonOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Reason
	}
	if e, ok := errors.AsType[*RejectionError](err); ok {
		return e.Rejection.GetReason()
	}
	return ""
}

// A RejectionError is an observation that fails validation.
type RejectionError struct {
	Rejection *pb.Rejection
}

func (e *RejectionError) Error() string {
	r := e.Rejection
	if r.GetField() == "" {
		return fmt.Sprintf("%s (%s)", r.GetMessage(), r.GetReason())
	}
	return fmt.Sprintf("%s: %s (%s)", r.GetField(), r.GetMessage(), r.GetReason())
}

// ErrUnverified is wrapped by every error which means that a run's history does not match what was
// signed, as opposed to that it could not be read.
var ErrUnverified = errors.New("the run does not verify")

// typed turns a gRPC error into an *Error, and leaves nil and the end of a stream as they are.
func typed(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	s := status.Convert(err)
	e := &Error{Code: s.Code(), Message: s.Message(), status: s}
	for _, detail := range s.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			e.Reason = detail.GetReason()
			if c := (Conflict{detail.GetMetadata()[reason.OnRecordKey], detail.GetMetadata()[reason.OfferedKey]}); c.OnRecord != "" && c.Offered != "" {
				e.Conflict = &c
			}
		case *errdetails.RetryInfo:
			e.retryAfter = new(detail.GetRetryDelay().AsDuration())
		}
	}
	return e
}
