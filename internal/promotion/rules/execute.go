package rules

import (
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

const (
	granted = pb.AuthorizationDecision_AUTHORIZATION_DECISION_GRANTED

	started   = pb.ExecutionState_EXECUTION_STATE_STARTED
	succeeded = pb.ExecutionState_EXECUTION_STATE_SUCCEEDED
	failed    = pb.ExecutionState_EXECUTION_STATE_FAILED
	unknown   = pb.ExecutionState_EXECUTION_STATE_UNKNOWN
)

// Start crosses from authorization to execution, and so uses the authorization up.
func (j Journal) Start(call Call, request *pb.StartExecutionRequest) (*pb.JournalRecord, error) {
	if err := checkDigest("action_digest", request.GetActionDigest(), required); err != nil {
		return nil, err
	}
	index := request.GetAuthorization()
	if err := j.checkGrant(index, call.Caller, request.GetActionDigest()); err != nil {
		return nil, err
	}
	now, err := j.standing(call, j.entry(index))
	if err != nil {
		return nil, err
	}
	if now.is != current {
		remedy := "; ask for a new one"
		if now.is == used && j.entry(*now.by).GetRecord().GetExecution().GetAuthorization() != index {
			remedy = "" // What it rests on is used up, so a new one would be denied.
		}
		code := map[pb.Standing]string{used: reason.AuthorizationUsed, expired: reason.AuthorizationExpired, outdated: reason.AuthorizationOutdated}
		return nil, refuse(code[now.is], "authorization %d no longer stands: %s", index, now.why+remedy)
	}
	record := &pb.ExecutionRecord{Authorization: index, ActionDigest: request.GetActionDigest()}
	return &pb.JournalRecord{Body: &pb.JournalRecord_Execution{Execution: record}}, nil
}

// checkGrant refuses anything but a grant to this principal for this action.
func (j Journal) checkGrant(index uint64, caller, action string) error {
	switch grant, err := witness(j, index, "an authorization", (*pb.JournalRecord).GetAuthorization); {
	case err != nil:
		return err
	case grant.GetDecision() != granted:
		return refuse(reason.NotGranted, "authorization %d is a denial", index)
	case grant.GetPrincipal() != caller:
		return refuse(reason.WrongPrincipal, "authorization %d is for %s, not for %s", index, reason.Quote(grant.GetPrincipal()), reason.Quote(caller))
	case grant.GetActionDigest() != action:
		return refuse(reason.WrongAction, "authorization %d is for another action; ask for one for this action", index)
	}
	return nil
}

// Finish records an execution's outcome.
func (j Journal) Finish(call Call, request *pb.FinishExecutionRequest) (*pb.JournalRecord, error) {
	record := &pb.OutcomeRecord{Execution: request.GetExecution(), State: request.GetState(), ResultDigest: request.GetResultDigest()}
	return &pb.JournalRecord{Body: &pb.JournalRecord_Outcome{Outcome: record}}, j.checkOutcome(record, call.Caller)
}

// checkOutcome lets only whoever acted say that the action succeeded or failed. The journal's owner
// can say no more than that it does not know.
func (j Journal) checkOutcome(outcome *pb.OutcomeRecord, caller string) error {
	index, state := outcome.GetExecution(), outcome.GetState()
	if state != succeeded && state != failed && state != unknown {
		return refuse(reason.InvalidRequest, "state: say whether the action succeeded, failed or has an unknown outcome")
	}
	if err := checkDigest("result_digest", outcome.GetResultDigest(), optional); err != nil {
		return err
	}
	if _, err := witness(j, index, "an execution", (*pb.JournalRecord).GetExecution); err != nil {
		return err
	}
	actor := j.entry(index).GetRecord().GetCaller()
	if caller != actor && (caller != j.declaration.GetOwner() || state != unknown) {
		return refuse(reason.WrongPrincipal, "only %s, who started execution %d, can say how it ended; the journal's owner can record that it is unknown", reason.Quote(actor), index)
	}
	if was := j.state(index); was == succeeded || was == failed {
		return refuse(reason.OutcomeFinal, "execution %d has %s, which is final", index, plainjson.EnumName(was))
	}
	return nil
}

// state returns the latest word on an execution. However long the silence, it stays started.
func (j Journal) state(execution uint64) pb.ExecutionState {
	if e, ok := j.last(restingOn(execution)); ok {
		return e.GetRecord().GetOutcome().GetState()
	}
	return started
}
