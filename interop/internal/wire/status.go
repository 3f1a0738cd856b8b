package wire

import (
	"fmt"
	"time"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

const errorDomain = "evidex"

// DecodeStatus returns a call's error as a value with its `code` by name, its `message`, the `reason`
// of an ErrorInfo in the evidex domain, and the `retry_ms` of a RetryInfo.
func DecodeStatus(err error) tree.Map {
	s := status.Convert(err)
	out := tree.Map{"code": code.Code(s.Code()).String(), "message": s.Message()}
	for _, detail := range s.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			if detail.GetDomain() == errorDomain {
				out["reason"] = detail.GetReason()
			}
		case *errdetails.RetryInfo:
			out["retry_ms"] = float64(detail.GetRetryDelay().AsDuration().Milliseconds())
		}
	}
	return out
}

// EncodeStatus is the inverse of DecodeStatus.
func EncodeStatus(v any) error {
	name, _ := tree.Get(v, "code").(string)
	message, _ := tree.Get(v, "message").(string)
	var details []protoadapt.MessageV1
	if reason, ok := tree.Get(v, "reason").(string); ok {
		details = append(details, &errdetails.ErrorInfo{Domain: errorDomain, Reason: reason})
	}
	if ms, ok := tree.Get(v, "retry_ms").(float64); ok {
		details = append(details, &errdetails.RetryInfo{RetryDelay: durationpb.New(time.Duration(ms) * time.Millisecond)})
	}
	s, err := status.New(codes.Code(code.Code_value[name]), message).WithDetails(details...)
	if err != nil {
		return fmt.Errorf("%s is not the status of a failed call: %w", tree.Show(v), err)
	}
	return s.Err()
}
