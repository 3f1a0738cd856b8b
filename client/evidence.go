package client

import (
	"context"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Evidence names something for [Client.Guard] to cite. The functions below make one.
type Evidence struct {
	observation *pb.ObservationWitness
	outside     *pb.OutsideWitness
	runID       string
	cited       uint64
}

// ObservationIn is the run's latest uncorrected observation about the guarded action or, if it has none,
// about the context. An observation is about what its scenario id names.
func ObservationIn(runID string) Evidence {
	return Evidence{observation: &pb.ObservationWitness{RunId: runID}}
}

// ObservationAt is the observation in one entry of a run.
func ObservationAt(runID string, index uint64) Evidence {
	return Evidence{observation: &pb.ObservationWitness{RunId: runID, Which: &pb.ObservationWitness_Index{Index: index}}}
}

// ObservationWithKey is the observation that fills a key of a run now.
func ObservationWithKey(runID, key string) Evidence {
	return Evidence{observation: &pb.ObservationWitness{RunId: runID, Which: &pb.ObservationWitness_Key{Key: key}}}
}

// Outside is something that is in no run, known by its digest.
func Outside(witness *pb.OutsideWitness) Evidence { return Evidence{outside: witness} }

// WholeRun is a run as it stands now, with its figures.
func WholeRun(runID string) Evidence { return Evidence{runID: runID} }

// Cited is the evidence that the journal has at an index already.
func Cited(index uint64) Evidence { return Evidence{cited: index} }

// cite returns the evidence's entry. That of [Cited] has only its index.
func (c *Client) cite(ctx context.Context, g Guarded, e Evidence) (*pb.JournalEntry, error) {
	observation := func(witness *pb.ObservationWitness) (*pb.JournalEntry, error) {
		return c.CiteEvidence(ctx, &pb.CiteEvidenceRequest{JournalId: g.JournalID, Witness: &pb.CiteEvidenceRequest_Observation{Observation: witness}})
	}
	about := func(subject string) (*pb.JournalEntry, error) {
		return observation(&pb.ObservationWitness{RunId: e.observation.GetRunId(), Which: &pb.ObservationWitness_About{About: subject}})
	}
	switch {
	case e.outside != nil:
		return c.CiteEvidence(ctx, &pb.CiteEvidenceRequest{JournalId: g.JournalID, Witness: &pb.CiteEvidenceRequest_Outside{Outside: e.outside}})
	case e.runID != "":
		return c.CiteRun(ctx, g.JournalID, e.runID)
	case e.observation == nil:
		return &pb.JournalEntry{Index: e.cited}, nil
	case e.observation.GetWhich() != nil:
		return observation(e.observation)
	}
	entry, err := about(g.Action)
	if ReasonOf(err) == ReasonRecordNotFound && g.Context != "" {
		return about(g.Context)
	}
	return entry, err
}
