package rules

import (
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
)

// question is what a qualification asks: whether a profile is met for an action in a context.
type question struct {
	profile         func() (*profile.Profile, error)
	action, context string
}

// offer returns a record as the evidence of a question. Its index is 0 if it was never cited.
func (q question) offer(record *pb.EvidenceRecord, index uint64) profile.Evidence {
	subject := record.GetSubject()
	return profile.Evidence{
		EvidenceRecord: record, Index: index,
		OfAction: subject != "" && subject == q.action, OfContext: subject != "" && subject == q.context,
	}
}

// contradiction returns the first evidence, besides the records named, that stands and fails the profile
// for the question's action or context. It looks at all that the journal cites on those subjects, and at
// the other observations on them in the runs that it cites, so choosing what to cite hides nothing there.
func (j Journal) contradiction(call Call, q question, named []uint64) (found profile.Evidence, ok bool, err error) {
	var candidates []profile.Evidence
	for _, subject := range slices.Compact([]string{q.action, q.context}) {
		if subject == "" {
			continue
		}
		more, err := j.standingAgainst(call, q, subject, named)
		if err != nil {
			return found, false, err
		}
		candidates = append(candidates, more...)
	}
	for _, candidate := range candidates {
		// Only an imported qualification can have a profile that does not parse, and nothing is built on it.
		if p, err := q.profile(); err == nil && p.Evaluate([]profile.Evidence{candidate}, j.declaration.GetOwner(), call.Now).Status == pb.QualificationStatus_QUALIFICATION_STATUS_FAIL {
			return candidate, true, nil
		}
	}
	return found, false, nil
}

func (j Journal) standingAgainst(call Call, q question, subject string, named []uint64) (candidates []profile.Evidence, err error) {
	var observed, runs []string
	for _, index := range named {
		// One that was cited before its key was trusted could not fail, so it hides nothing.
		if record := j.entry(index).GetRecord().GetEvidence(); !record.GetObservation().GetImported() || record.GetObservation().GetTrustedKey() != "" {
			observed = append(observed, record.GetDigest())
		}
	}
	for _, index := range j.all(against(subject), 0, every) {
		switch record := j.entry(index).GetRecord().GetEvidence(); {
		case record.GetObservation() == nil:
			if _, withdrawn := j.first(correcting(index), index); !withdrawn && !slices.Contains(named, index) {
				candidates = append(candidates, q.offer(record, index))
			}
		case !slices.Contains(runs, record.GetObservation().GetRunId()):
			runs = append(runs, record.GetObservation().GetRunId())
			others, err := j.othersAbout(call, record, observed)
			if err != nil {
				return nil, err
			}
			for _, other := range others {
				candidates = append(candidates, q.offer(other, 0))
			}
		}
	}
	return candidates, nil
}
