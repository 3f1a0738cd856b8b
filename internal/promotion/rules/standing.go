package rules

import (
	"fmt"
	"time"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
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

func endedBy(is pb.Standing, by entry, format string) standing {
	return standing{is: is, why: fmt.Sprintf(format, by.GetIndex()), by: new(by.GetIndex())}
}

func (j Journal) standing(call Call, e entry) (standing, error) {
	switch record := e.GetRecord(); {
	case record.GetPolicy() != nil:
		if latest, _ := j.policy(); latest.GetIndex() != e.GetIndex() {
			return endedBy(superseded, latest, "policy %d is in force"), nil
		}
	case record.GetEvidence().GetRun() != nil:
		if changed, err := call.Server.Changed(j, record.GetEvidence()); err != nil || changed {
			return standing{is: outdated, why: "the run that it cites has grown, lost its trusted key or is out of sight"}, err
		}
	case e.issued() != nil:
		return j.standingOfQualification(call, e)
	case record.GetAuthorization().GetDecision() == granted:
		return j.standingOfGrant(call, e)
	case record.GetOutcome() != nil:
		if latest, _ := j.outcome(record.GetOutcome().GetExecution()); latest.GetIndex() != e.GetIndex() {
			return endedBy(superseded, latest, "record %d gives a later outcome"), nil
		}
	}
	return standing{is: current}, nil
}

func (j Journal) standingOfQualification(call Call, e entry) (standing, error) {
	r, later := e.issued(), j.entries[e.GetIndex()+1:]
	for _, next := range later {
		if other := next.issued(); other != nil && other.Supersedes == r.ID {
			return endedBy(superseded, next, "qualification %d has superseded it"), nil
		}
	}
	// A proposition that has failed for one action no longer warrants another.
	for _, next := range later {
		if other := next.issued(); other != nil && other.Claim == r.Claim && other.Status == receipt.Fail && r.Status == receipt.Pass {
			return endedBy(outdated, next, "the same proposition has since failed, in qualification %d"), nil
		}
	}
	for _, index := range e.GetRecord().GetQualification().GetEvidence() {
		if evidence, err := j.standing(call, j.entries[index]); err != nil || evidence.is != current {
			return evidence, err
		}
	}
	return standingAt(call.Now, r.ExpiresAt), nil
}

func (j Journal) standingOfGrant(call Call, e entry) (standing, error) {
	grant := e.GetRecord().GetAuthorization()
	if execution, ok := j.execution(e.GetIndex()); ok {
		return endedBy(used, execution, "execution %d has used it"), nil
	}
	if now := standingAt(call.Now, grant.GetExpiresAt().AsTime()); now.is != current {
		return now, nil
	}
	if latest, _ := j.policy(); latest.GetIndex() != grant.GetPolicy() {
		return endedBy(outdated, latest, "policy %d has replaced the one that granted it"), nil
	}
	for i, presented := range grant.GetReceipts() {
		if !presented.GetReliedOn() {
			continue
		}
		findings, err := j.retired(call, e.receipts[i])
		if err != nil {
			return standing{}, err
		}
		if len(findings) > 0 {
			return standing{is: outdated, why: fmt.Sprintf("receipt %d: %s", i+1, findings[0].Message)}, nil
		}
	}
	return standing{is: current}, nil
}

func standingAt(now, expiry time.Time) standing {
	if now.Before(expiry) {
		return standing{is: current}
	}
	return standing{is: expired, why: "it expired at " + expiry.Format(time.RFC3339)}
}
