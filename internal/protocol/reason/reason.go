// Package reason holds the protocol's stable reason codes. docs/protocol.md says when each applies.
package reason

import (
	"fmt"
	"unicode/utf8"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Domain is the domain of the ErrorInfo that a failed call carries.
const Domain = "evidex"

// The keys under which the ErrorInfo of a Fork or a Rollback holds the two signed checkpoints.
const (
	OnRecordKey = "checkpoint_on_record"
	OfferedKey  = "checkpoint_offered"
)

// Why an observation is rejected.
const (
	InvalidJSON        = "INVALID_JSON"
	DuplicateKey       = "DUPLICATE_KEY"
	UnknownField       = "UNKNOWN_FIELD"
	WrongType          = "WRONG_TYPE"
	MissingField       = "MISSING_FIELD"
	UnknownEnum        = "UNKNOWN_ENUM"
	BadIdentifier      = "BAD_IDENTIFIER"
	BadNumber          = "BAD_NUMBER"
	TooLarge           = "TOO_LARGE"
	NoInvariants       = "NO_INVARIANTS"
	DuplicateID        = "DUPLICATE_ID"
	DuplicateMember    = "DUPLICATE_MEMBER"
	ValueRequired      = "VALUE_REQUIRED"
	ValueForbidden     = "VALUE_FORBIDDEN"
	ScenarioMismatch   = "SCENARIO_MISMATCH"
	FieldDefersToText  = "FIELD_DEFERS_TO_TEXT"
	TextOverridesField = "TEXT_OVERRIDES_FIELD"
)

// Why a raw answer is malformed, besides the reasons above.
const (
	AnswerTruncated = "ANSWER_TRUNCATED"
	NoObservation   = "NO_OBSERVATION"
	AmbiguousAnswer = "AMBIGUOUS_ANSWER"
)

// Why a submission is rejected, whatever its observation.
const (
	WrongTarget   = "WRONG_TARGET"
	UnknownSlot   = "UNKNOWN_SLOT"
	SuiteRequired = "SUITE_REQUIRED"
	InvalidResult = "INVALID_RESULT"
	BadSupersedes = "BAD_SUPERSEDES"
	Conflict      = "CONFLICT"
	HeldOut       = "HELD_OUT"
)

// Why a call fails, besides TooLarge and HeldOut.
const (
	Unauthenticated  = "UNAUTHENTICATED"
	InvalidRequest   = "INVALID_REQUEST"
	BatchTooLarge    = "BATCH_TOO_LARGE"
	InvalidPageToken = "INVALID_PAGE_TOKEN"
	InvalidSuite     = "INVALID_SUITE"
	SuiteAmbiguous   = "SUITE_AMBIGUOUS"
	RunNotFound      = "RUN_NOT_FOUND"
	SuiteNotFound    = "SUITE_NOT_FOUND"
	RequestIDReused  = "REQUEST_ID_REUSED"
	NotOwner         = "NOT_OWNER"
	RunCapReached    = "RUN_CAP_REACHED"
	RunSealed        = "RUN_SEALED"
	SlotsOpen        = "SLOTS_OPEN"
	NoSuite          = "NO_SUITE"
	OutOfRange       = "OUT_OF_RANGE"
	RateLimited      = "RATE_LIMITED"
	StorageLimit     = "STORAGE_LIMIT"
)

// Why an import fails.
const (
	InvalidImport = "INVALID_IMPORT"
	Fork          = "FORK"
	Rollback      = "ROLLBACK"
	SignerChanged = "SIGNER_CHANGED"
)

// Why a step of promotion is refused.
const (
	InvalidProfile        = "INVALID_PROFILE"
	InvalidPolicy         = "INVALID_POLICY"
	JournalOnly           = "JOURNAL_ONLY"
	NotAJournal           = "NOT_A_JOURNAL"
	RecordNotFound        = "RECORD_NOT_FOUND"
	WrongWitness          = "WRONG_WITNESS"
	NoPolicy              = "NO_POLICY"
	NotGranted            = "NOT_GRANTED"
	WrongPrincipal        = "WRONG_PRINCIPAL"
	WrongAction           = "WRONG_ACTION"
	AuthorizationUsed     = "AUTHORIZATION_USED"
	AuthorizationExpired  = "AUTHORIZATION_EXPIRED"
	AuthorizationOutdated = "AUTHORIZATION_OUTDATED"
	OutcomeFinal          = "OUTCOME_FINAL"
)

// Reject builds a rejection. The message should say what is wrong and what to do about it.
func Reject(code, field, format string, args ...any) *pb.Rejection {
	return &pb.Rejection{Reason: code, Field: field, Message: fmt.Sprintf(format, args...)}
}

// Quote makes a sender's text fit for a message: quoted, escaped, and cut short if it is long.
func Quote(s string) string {
	const most = 80
	if utf8.RuneCountInString(s) > most {
		return fmt.Sprintf("%.*q...", most, s)
	}
	return fmt.Sprintf("%q", s)
}
