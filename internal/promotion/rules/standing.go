package rules

import (
	"fmt"
	"slices"
	"time"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/policy"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
)

const (
	current    = pb.Standing_STANDING_CURRENT
	superseded = pb.Standing_STANDING_SUPERSEDED
	outdated   = pb.Standing_STANDING_OUTDATED
	expired    = pb.Standing_STANDING_EXPIRED
	used       = pb.Standing_STANDING_USED
)

// standing is whether a record can still be built on. It is worked out at each call, never stored.
type standing struct {
	is  pb.Standing
	why string
	// by is the later record that ended it, if one did.
	by *uint64
}

func endedBy(is pb.Standing, by uint64, format string) standing {
	return standing{is: is, why: fmt.Sprintf(format, by), by: &by}
}

func (j Journal) standing(call Call, e Entry) (standing, error) {
	switch record, index := e.GetRecord(), e.GetIndex(); {
	case record.GetPolicy() != nil:
		if latest, _ := j.last(policies); latest.GetIndex() != index {
			return endedBy(superseded, latest.GetIndex(), "policy %d is in force"), nil
		}
	case record.GetEvidence().GetRun() != nil:
		if changed, err := call.Server.Changed(j, record.GetEvidence()); err != nil || changed {
			return standing{is: outdated, why: "the run that it cites has grown, lost its trusted key or is out of sight"}, err
		}
	case record.GetEvidence().GetObservation() != nil:
		return j.standingOfObservation(call, record.GetEvidence())
	case record.GetEvidence() != nil:
		if by, ok := j.first(correcting(index), index); ok {
			return endedBy(superseded, by, "evidence %d has withdrawn it"), nil
		}
	case e.issued() != nil:
		return j.standingOfQualification(call, e)
	case record.GetAuthorization().GetDecision() == granted:
		return j.standingOfGrant(call, e)
	case record.GetOutcome() != nil:
		if latest, _ := j.last(restingOn(record.GetOutcome().GetExecution())); latest.GetIndex() != index {
			return endedBy(superseded, latest.GetIndex(), "record %d gives a later outcome"), nil
		}
	}
	return standing{is: current}, nil
}

func (j Journal) standingOfQualification(call Call, e Entry) (standing, error) {
	r, named := e.issued(), e.GetRecord().GetQualification().GetEvidence()
	if by, ok := j.first(succeeding(r, r.ID), e.GetIndex()); ok {
		return endedBy(superseded, by, "qualification %d has superseded it"), nil
	}
	if by, ok := j.failedSince(e); ok {
		return endedBy(outdated, by, "the same proposition has since failed, in qualification %d"), nil
	}
	for _, index := range named {
		switch evidence, err := j.standing(call, j.entry(index)); {
		case evidence.is == superseded:
			return endedBy(outdated, *evidence.by, "evidence %d has withdrawn what it rests on"), nil
		case err != nil || evidence.is != current:
			return evidence, err
		}
	}
	if r.Status == receipt.Pass {
		switch found, ok, err := j.contradiction(call, question{e.profile, string(r.Action), string(r.Context)}, named); {
		case err != nil:
			return standing{}, err
		case ok && found.Index != 0:
			return endedBy(outdated, found.Index, "evidence %d contradicts it"), nil
		case ok:
			cited := found.GetObservation()
			return standing{is: outdated, why: fmt.Sprintf("entry %d of run %s contradicts it", cited.GetIndex(), cited.GetRunId())}, nil
		}
	}
	return standingAt(call.Now, r.ExpiresAt), nil
}

// failedSince returns the first later qualification in which a pass's proposition failed: for the system
// as a whole, whatever the action, or for the pass's own action or context.
func (j Journal) failedSince(e Entry) (uint64, bool) {
	r := e.issued()
	if r.Status != receipt.Pass {
		return 0, false
	}
	var fails []uint64
	for _, subject := range slices.Compact([]string{string(r.Action), "", string(r.Context)}) {
		fails = append(fails, j.all(failing(r.Claim.Digest, subject), e.GetIndex(), 1)...)
	}
	if len(fails) == 0 {
		return 0, false
	}
	return slices.Min(fails), true
}

func (j Journal) standingOfGrant(call Call, e Entry) (standing, error) {
	grant := e.GetRecord().GetAuthorization()
	if execution, ok := j.first(restingOn(e.GetIndex()), e.GetIndex()); ok {
		return endedBy(used, execution, "execution %d has used it"), nil
	}
	if now := standingAt(call.Now, grant.GetExpiresAt().AsTime()); now.is != current {
		return now, nil
	}
	if _, replaced := j.first(policies, grant.GetPolicy()); replaced {
		latest, _ := j.last(policies)
		return endedBy(outdated, latest.GetIndex(), "policy %d has replaced the one that granted it"), nil
	}
	for _, i := range e.reliedOn() {
		findings, err := j.retired(call, e.receipts[i])
		if err != nil {
			return standing{}, err
		}
		if len(findings) > 0 {
			return standing{is: outdated, why: fmt.Sprintf("receipt %d: %s", i+1, findings[0].Message)}, nil
		}
	}
	rule := j.ruleOf(grant)
	for _, i := range e.reliedOn() {
		if now, is := j.usedUp(rule, e.receipts[i].Receipt); is {
			return now, nil
		}
	}
	return standing{is: current}, nil
}

// ruleOf returns the rule that made a grant. In another server's journal, the policy may be one that this
// release cannot read: the rule then allows one use.
func (j Journal) ruleOf(grant *pb.AuthorizationRecord) policy.Rule {
	if read := j.entry(grant.GetPolicy()).policy; read != nil {
		if p, err := read(); err == nil {
			if i := slices.IndexFunc(p.Rules, func(r policy.Rule) bool { return r.Name == grant.GetRule() }); i >= 0 {
				return p.Rules[i]
			}
		}
	}
	return policy.Rule{Name: grant.GetRule()}
}

func standingAt(now, expiry time.Time) standing {
	if now.Before(expiry) {
		return standing{is: current}
	}
	return standing{is: expired, why: "it expired at " + expiry.Format(time.RFC3339)}
}
