package client

import "github.com/evidex-protocol/evidex/internal/protocol/reason"

// The protocol's reason codes, as [ReasonOf], [Error] and a rejection give them. docs/protocol.md says
// when each applies. Later releases add codes, so a switch on one needs a default case.
const (
	// Why an observation is rejected.

	ReasonInvalidJSON        = reason.InvalidJSON
	ReasonDuplicateKey       = reason.DuplicateKey
	ReasonUnknownField       = reason.UnknownField
	ReasonWrongType          = reason.WrongType
	ReasonMissingField       = reason.MissingField
	ReasonUnknownEnum        = reason.UnknownEnum
	ReasonBadIdentifier      = reason.BadIdentifier
	ReasonBadNumber          = reason.BadNumber
	ReasonTooLarge           = reason.TooLarge
	ReasonNoInvariants       = reason.NoInvariants
	ReasonDuplicateID        = reason.DuplicateID
	ReasonDuplicateMember    = reason.DuplicateMember
	ReasonValueRequired      = reason.ValueRequired
	ReasonValueForbidden     = reason.ValueForbidden
	ReasonScenarioMismatch   = reason.ScenarioMismatch
	ReasonFieldDefersToText  = reason.FieldDefersToText
	ReasonTextOverridesField = reason.TextOverridesField

	// Why a raw answer is malformed, besides the reasons above.

	ReasonAnswerTruncated = reason.AnswerTruncated
	ReasonNoObservation   = reason.NoObservation
	ReasonAmbiguousAnswer = reason.AmbiguousAnswer

	// Why a submission is rejected, whatever its observation.

	ReasonWrongTarget   = reason.WrongTarget
	ReasonUnknownSlot   = reason.UnknownSlot
	ReasonSuiteRequired = reason.SuiteRequired
	ReasonInvalidResult = reason.InvalidResult
	ReasonBadSupersedes = reason.BadSupersedes
	ReasonConflict      = reason.Conflict
	ReasonHeldOut       = reason.HeldOut

	// Why a call fails, besides ReasonTooLarge and ReasonHeldOut.

	ReasonUnauthenticated  = reason.Unauthenticated
	ReasonInvalidRequest   = reason.InvalidRequest
	ReasonBatchTooLarge    = reason.BatchTooLarge
	ReasonInvalidPageToken = reason.InvalidPageToken
	ReasonInvalidSuite     = reason.InvalidSuite
	ReasonSuiteAmbiguous   = reason.SuiteAmbiguous
	ReasonRunNotFound      = reason.RunNotFound
	ReasonSuiteNotFound    = reason.SuiteNotFound
	ReasonRequestIDReused  = reason.RequestIDReused
	ReasonNotOwner         = reason.NotOwner
	ReasonRunCapReached    = reason.RunCapReached
	ReasonRunSealed        = reason.RunSealed
	ReasonSlotsOpen        = reason.SlotsOpen
	ReasonNoSuite          = reason.NoSuite
	ReasonOutOfRange       = reason.OutOfRange
	ReasonRateLimited      = reason.RateLimited
	ReasonStorageLimit     = reason.StorageLimit

	// Why an import fails.

	ReasonInvalidImport = reason.InvalidImport
	ReasonFork          = reason.Fork
	ReasonRollback      = reason.Rollback
	ReasonSignerChanged = reason.SignerChanged

	// Why a step of promotion is refused.

	ReasonInvalidProfile        = reason.InvalidProfile
	ReasonInvalidPolicy         = reason.InvalidPolicy
	ReasonJournalOnly           = reason.JournalOnly
	ReasonNotAJournal           = reason.NotAJournal
	ReasonRecordNotFound        = reason.RecordNotFound
	ReasonWrongWitness          = reason.WrongWitness
	ReasonNoPolicy              = reason.NoPolicy
	ReasonNotGranted            = reason.NotGranted
	ReasonWrongPrincipal        = reason.WrongPrincipal
	ReasonWrongAction           = reason.WrongAction
	ReasonAuthorizationUsed     = reason.AuthorizationUsed
	ReasonAuthorizationExpired  = reason.AuthorizationExpired
	ReasonAuthorizationOutdated = reason.AuthorizationOutdated
	ReasonOutcomeFinal          = reason.OutcomeFinal
)
