package rules

import (
	"errors"
	"fmt"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// Observations is a run without a suite, as it stands now, indexed by ObservationTerms.
type Observations struct {
	Entries[*pb.Entry]
	Declaration *pb.RunDeclaration
	// Import is nil for the server's own run.
	Import *pb.Import
	// Frozen says that the run may have gone on in another store, where it may have been corrected.
	Frozen bool
}

// The terms of a run, besides correcting: its accepted observations, by key and by subject.
func keyed(key string) string     { return term("key", key) }
func about(subject string) string { return term("about", subject) }

// ObservationTerms returns what an entry of a run is looked up by.
func ObservationTerms(e *pb.Entry) (terms []string) {
	record := e.GetSubmission()
	if record.GetObservation() != nil {
		terms = append(terms, about(subjectOf(record.GetObservation())))
	}
	if submission.Fills(record.GetVerdict()) {
		if record.GetKey() != "" {
			terms = append(terms, keyed(record.GetKey()))
		}
		if record.Supersedes != nil {
			terms = append(terms, correcting(record.GetSupersedes()))
		}
	}
	return terms
}

// subjectOf returns the scenario id if that is a digest, and otherwise its digest as a text, so that the
// scenario "order-1" is about the action or context "order-1".
func subjectOf(o *pb.Observation) string {
	if id := o.GetScenarioId(); receipt.Digest(id).Valid() {
		return id
	}
	return string(receipt.Sum([]byte(o.GetScenarioId())))
}

// cite returns the evidence that a witness names.
func (run Observations) cite(witness *pb.ObservationWitness) (*pb.EvidenceRecord, error) {
	switch which := witness.GetWhich().(type) {
	case *pb.ObservationWitness_Index:
		if which.Index >= run.Size() {
			return nil, refuse(reason.RecordNotFound, "the run has no entry %d", which.Index)
		}
		return run.evidence(which.Index)
	case *pb.ObservationWitness_Key:
		index, err := run.Last(keyed(which.Key))
		if err != nil {
			return nil, err
		} else if index == 0 {
			return nil, refuse(reason.RecordNotFound, "the run has no accepted observation with the key %s", reason.Quote(which.Key))
		}
		return run.evidence(index)
	case *pb.ObservationWitness_About:
		if err := checkDigest("observation.about", which.About, required); err != nil {
			return nil, err
		}
		indexes, err := run.uncorrected(which.About)
		if err != nil {
			return nil, err
		} else if len(indexes) == 0 {
			return nil, refuse(reason.RecordNotFound, "the run has no accepted observation about %s", which.About)
		}
		return run.evidence(indexes[len(indexes)-1])
	}
	return nil, refuse(reason.InvalidRequest, "observation: set index, key or about")
}

// uncorrected returns the entries of the observations about a subject that no later entry corrects.
func (run Observations) uncorrected(subject string) (indexes []uint64, err error) {
	all, err := run.First(about(subject), 0, every)
	for _, index := range all {
		by, err := run.First(correcting(index), index, 1)
		if err != nil {
			return nil, err
		} else if len(by) == 0 {
			indexes = append(indexes, index)
		}
	}
	return indexes, err
}

func (run Observations) evidence(index uint64) (*pb.EvidenceRecord, error) {
	e, err := run.Entry(index)
	if err != nil {
		return nil, err
	}
	o, declared := e.GetSubmission().GetObservation(), run.Declaration
	if o == nil {
		return nil, refuse(reason.WrongWitness, "entry %d of the run is no accepted observation", index)
	}
	cited := &pb.ObservationEvidence{
		RunId: declared.GetRunId(), Origin: declared.GetOrigin(), Owner: declared.GetOwner(),
		Index: index, Key: e.GetSubmission().GetKey(), Observation: o, Imported: run.Import != nil,
	}
	if run.Import.GetTrusted() {
		cited.TrustedKey = run.Import.GetSigningKey()
	}
	return &pb.EvidenceRecord{
		EvidenceClass: profile.ClassObservation, Subject: subjectOf(o), ObservedAt: e.GetRecordedAt(),
		Digest: string(receipt.Sum(fmt.Appendf(nil, "%s\n%d\n%s", declared.GetOrigin(), index, observation.HexDigest(o)))),
		Source: &pb.EvidenceRecord_Observation{Observation: cited},
	}, nil
}

// runOf returns the run of a cited observation, if the journal's holder can still read it.
func (j Journal) runOf(call Call, cited *pb.ObservationEvidence) (run Observations, ok bool, err error) {
	run, err = call.Server.Observations(j.Holder, cited.GetRunId())
	if _, refused := errors.AsType[*Refusal](err); refused {
		return Observations{}, false, nil
	}
	return run, err == nil && run.Declaration.GetOrigin() == cited.GetOrigin() && cited.GetIndex() < run.Size(), err
}

func (j Journal) standingOfObservation(call Call, evidence *pb.EvidenceRecord) (standing, error) {
	if evidence.GetObservedAt().AsTime().Before(j.Since) {
		return standing{is: outdated, why: "the observation is older than this journal, and may have been used in the frozen one before it"}, nil
	}
	cited := evidence.GetObservation()
	run, ok, err := j.runOf(call, cited)
	if !ok || cited.GetTrustedKey() != "" && run.Import != nil && !run.Import.GetTrusted() {
		return standing{is: outdated, why: "the observation's run has lost its trusted key or is out of sight"}, err
	}
	if run.Frozen {
		return standing{is: outdated, why: "the observation's run is frozen, so a correction of it may be missing"}, nil
	}
	by, err := run.First(correcting(cited.GetIndex()), cited.GetIndex(), 1)
	if len(by) > 0 {
		return standing{is: outdated, why: fmt.Sprintf("entry %d of its run has corrected the observation", by[0])}, nil
	}
	return standing{is: current}, err
}

// othersAbout returns the uncorrected observations on a cited one's subject in its run, except those
// whose digests are given.
func (j Journal) othersAbout(call Call, cited *pb.EvidenceRecord, except []string) (others []*pb.EvidenceRecord, err error) {
	run, ok, err := j.runOf(call, cited.GetObservation())
	if !ok {
		return nil, err
	}
	indexes, err := run.uncorrected(cited.GetSubject())
	for _, index := range indexes {
		other, err := run.evidence(index)
		if err != nil {
			return nil, err
		} else if !slices.Contains(except, other.GetDigest()) {
			others = append(others, other)
		}
	}
	return others, err
}
