package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// httpStatus is the mapping in google/rpc/code.proto. Any other code is 500.
var httpStatus = map[codes.Code]int{
	codes.Canceled:           499,
	codes.InvalidArgument:    http.StatusBadRequest,
	codes.DeadlineExceeded:   http.StatusGatewayTimeout,
	codes.NotFound:           http.StatusNotFound,
	codes.AlreadyExists:      http.StatusConflict,
	codes.PermissionDenied:   http.StatusForbidden,
	codes.ResourceExhausted:  http.StatusTooManyRequests,
	codes.FailedPrecondition: http.StatusBadRequest,
	codes.Aborted:            http.StatusConflict,
	codes.OutOfRange:         http.StatusBadRequest,
	codes.Unimplemented:      http.StatusNotImplemented,
	codes.Unavailable:        http.StatusServiceUnavailable,
	codes.Unauthenticated:    http.StatusUnauthorized,
}

// A misuseError is a fault in how the caller uses HTTP, such as a wrong method. It carries its own
// HTTP status.
type misuseError struct {
	error
	httpStatus int
}

func misuse(httpStatus int, c codes.Code, message string) error {
	return misuseError{status.Error(c, message), httpStatus}
}

func malformed(format string, args ...any) error {
	s, _ := status.New(codes.InvalidArgument, fmt.Sprintf(format, args...)).
		WithDetails(&errdetails.ErrorInfo{Reason: reason.InvalidRequest, Domain: reason.Domain})
	return s.Err()
}

// describe returns the HTTP status and the body that report an error, and sets the headers that go with them.
func describe(err error, header http.Header) (int, []byte) {
	s := status.Convert(err)
	sent := cmp.Or(httpStatus[s.Code()], http.StatusInternalServerError)
	if m, ok := errors.AsType[misuseError](err); ok {
		s, sent = status.Convert(m.error), m.httpStatus
	}
	failure := map[string]string{"code": code.Code(s.Code()).String(), "reason": "", "message": s.Message()}
	for _, detail := range s.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			failure["reason"] = detail.GetReason()
		case *errdetails.RetryInfo:
			header.Set("Retry-After", strconv.Itoa(int(math.Ceil(detail.GetRetryDelay().AsDuration().Seconds()))))
		}
	}
	switch {
	case s.Code() == codes.Unauthenticated:
		header.Set("WWW-Authenticate", "Bearer")
	case s.Code() == codes.ResourceExhausted && header.Get("Retry-After") == "":
		// HTTP clients repeat a 429, and waiting does not make a request smaller or a store emptier.
		sent = http.StatusRequestEntityTooLarge
	}
	body, _ := json.Marshal(map[string]any{"error": failure}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return sent, body
}
