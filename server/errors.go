package server

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/evidex-protocol/evidex/internal/base/spool"
	"github.com/evidex-protocol/evidex/internal/promotion/rules"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// codeOf gives each reason for a failed call its status code.
var codeOf = map[string]codes.Code{
	reason.Unauthenticated:  codes.Unauthenticated,
	reason.InvalidRequest:   codes.InvalidArgument,
	reason.BatchTooLarge:    codes.InvalidArgument,
	reason.InvalidPageToken: codes.InvalidArgument,
	reason.InvalidSuite:     codes.InvalidArgument,
	reason.TooLarge:         codes.InvalidArgument,
	reason.SuiteAmbiguous:   codes.InvalidArgument,
	reason.InvalidImport:    codes.InvalidArgument,
	reason.RunNotFound:      codes.NotFound,
	reason.SuiteNotFound:    codes.NotFound,
	reason.RequestIDReused:  codes.AlreadyExists,
	reason.NotOwner:         codes.PermissionDenied,
	reason.HeldOut:          codes.PermissionDenied,
	reason.RunCapReached:    codes.PermissionDenied,
	reason.RunSealed:        codes.FailedPrecondition,
	reason.SlotsOpen:        codes.FailedPrecondition,
	reason.NoSuite:          codes.FailedPrecondition,
	reason.Fork:             codes.FailedPrecondition,
	reason.Rollback:         codes.FailedPrecondition,
	reason.SignerChanged:    codes.FailedPrecondition,
	reason.OutOfRange:       codes.OutOfRange,
	reason.RateLimited:      codes.ResourceExhausted,
	reason.StorageLimit:     codes.ResourceExhausted,

	reason.InvalidProfile:        codes.InvalidArgument,
	reason.InvalidPolicy:         codes.InvalidArgument,
	reason.RecordNotFound:        codes.NotFound,
	reason.NotGranted:            codes.PermissionDenied,
	reason.WrongPrincipal:        codes.PermissionDenied,
	reason.WrongAction:           codes.PermissionDenied,
	reason.JournalOnly:           codes.FailedPrecondition,
	reason.NotAJournal:           codes.FailedPrecondition,
	reason.WrongWitness:          codes.FailedPrecondition,
	reason.NoPolicy:              codes.FailedPrecondition,
	reason.AuthorizationUsed:     codes.FailedPrecondition,
	reason.AuthorizationExpired:  codes.FailedPrecondition,
	reason.AuthorizationOutdated: codes.FailedPrecondition,
	reason.OutcomeFinal:          codes.FailedPrecondition,
}

// refuse returns the error of a call that fails for one of the protocol's reasons.
func refuse(why, format string, args ...any) error {
	return newStatus(why, fmt.Sprintf(format, args...))
}

// slowDown returns the error of a call that may be repeated after a wait.
func slowDown(wait time.Duration, format string, args ...any) error {
	return newStatus(reason.RateLimited, fmt.Sprintf(format, args...), &errdetails.RetryInfo{RetryDelay: durationpb.New(wait)})
}

func newStatus(why, message string, details ...protoadapt.MessageV1) error {
	s, err := status.New(codeOf[why], message).WithDetails(append([]protoadapt.MessageV1{&errdetails.ErrorInfo{Reason: why, Domain: reason.Domain}}, details...)...)
	if err != nil {
		return fmt.Errorf("the reason %s has no status code: %w", why, err)
	}
	return s.Err()
}

const internalMessage = "the server failed; its log says why"

// toStatus returns what the caller is told of a handler's error and, apart, any cause that only the
// operator may see.
func toStatus(err error) (sent, hidden error) {
	if _, ok := status.FromError(err); ok {
		return err, nil
	}
	if refusal, ok := errors.AsType[*rules.Refusal](err); ok {
		return newStatus(refusal.Reason, refusal.Message), nil
	}
	if open, ok := errors.AsType[ledger.SlotsOpenError](err); ok {
		return refuse(reason.SlotsOpen, "%v; fill them, or abandon them, which leaves the run incomplete", open), nil
	}
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return status.FromContextError(err).Err(), nil
	case errors.Is(err, ledger.ErrSealed):
		return refuse(reason.RunSealed, "the run is sealed, and takes nothing new; open another"), nil
	case errors.Is(err, ledger.ErrFrozen):
		return refuse(reason.RunSealed, "this store is a restored or retired copy, and the run may have gone on elsewhere; open another"), nil
	case errors.Is(err, ledger.ErrImported):
		return errReadOnly, nil
	case errors.Is(err, store.ErrQuota):
		return refuse(reason.StorageLimit, "%v; nothing was stored, so ask the operator for more room", err), nil
	case errors.Is(err, spool.ErrFull):
		return refuse(reason.StorageLimit, "the run alone is past your storage limit; nothing was stored, so ask the operator for more room"), nil
	case errors.Is(err, store.ErrFull), errors.Is(err, syscall.ENOSPC):
		return refuse(reason.StorageLimit, "the server's disk is full; nothing was stored, so tell the operator and send it again"), err
	case errors.Is(err, store.ErrConflict):
		return status.Error(codes.Aborted, "another call came first; repeat this one"), nil
	case errors.Is(err, store.ErrReadOnly):
		return status.Error(codes.FailedPrecondition, store.ErrReadOnly.Error()), nil
	case errors.Is(err, store.ErrMoved):
		return status.Error(codes.FailedPrecondition, "this server's store was migrated; use the new server"), err
	case errors.Is(err, store.ErrUnavailable):
		return status.Error(codes.Unavailable, "the server's database failed; repeat the call"), err
	case errors.Is(err, ledger.ErrDamaged):
		return status.Error(codes.DataLoss, "the stored run is damaged; ask the operator to run 'evidex fsck'"), err
	}
	return status.Error(codes.Internal, internalMessage), err
}

var errReadOnly = refuse(reason.NotOwner, "this run is a read-only copy of another server's; only that server can add to it")
