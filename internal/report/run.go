// Package report presents a run's figures: as a table, as JSON, as one HTML file, beside another
// run's, and in the formats of other tools. It computes none of them.
package report

import (
	"errors"
	"fmt"
	"iter"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

// A Run is a report, with as much of what lies behind it as the reader has. Only Report must be set.
type Run struct {
	Report *pb.Report
	// Name stands for a run that has no id, such as a file of answers.
	Name  string
	Suite *suite.Suite
	// Scorer has taken the entries that Report covers. It needs Suite.
	Scorer *score.Scorer
	// Entries holds what was submitted. It needs Scorer.
	Entries   Entries
	Baselines []Baseline
}

// A Baseline is the figures of a scripted responder on the run's suite.
type Baseline struct {
	Name, Summary string
	Figures       score.Holder
}

// Entries holds submissions by their index, encoded, which takes a fifth of the memory.
type Entries map[uint64]encoded

type encoded struct{ record, text []byte }

// Keep adds a submission.
func (e Entries) Keep(index uint64, j submission.Judged) {
	// Encoding fails only on a string that is not UTF-8, which no judged submission has.
	record, _ := proto.Marshal(j.Record)
	text, _ := proto.Marshal(j.Text)
	e[index] = encoded{record, text}
}

// at returns a submission, which is empty if it was not kept.
func (e Entries) at(index uint64) submission.Judged {
	j := submission.Judged{Record: &pb.SubmissionRecord{}, Text: &pb.EntryText{}}
	_, _ = proto.Unmarshal(e[index].record, j.Record), proto.Unmarshal(e[index].text, j.Text) // Keep wrote them.
	return j
}

// Replay scores a run's entries, which start at its declaration. The suite is nil if it has none. It
// stops after size entries, unless that is zero, and keeps the submissions only if asked.
func Replay(s *suite.Suite, entries iter.Seq2[*pb.LogEntry, error], size uint64, keep bool) (*Run, error) {
	run := &Run{Suite: s}
	if keep {
		run.Entries = Entries{}
	}
	var index uint64
	var scorer runkind.Scorer
	for stored, err := range entries {
		if err != nil {
			return nil, err
		}
		if scorer, err = run.take(scorer, stored, index); err != nil {
			return nil, err
		}
		if index++; index == size {
			break
		}
	}
	if index < max(1, size) {
		return nil, fmt.Errorf("the run has %d entries, so there is no report at size %d", index, size)
	}
	if o, ok := scorer.(runkind.Observations); ok {
		run.Scorer = o.Scorer
	}
	run.Report = scorer.Report()
	return run, nil
}

// take gives an entry to the scorer, which entry 0 makes.
func (r *Run) take(scorer runkind.Scorer, stored *pb.LogEntry, index uint64) (runkind.Scorer, error) {
	entry, j, err := submission.CheckEntry(stored, index)
	switch {
	case err != nil:
		return nil, err
	case index == 0 && entry.GetDeclaration() == nil:
		return nil, errors.New("entry 0 is not a declaration")
	case index == 0:
		kind, err := runkind.Of(entry.GetDeclaration(), r.Suite)
		if err != nil {
			return nil, err
		}
		return kind.NewScorer()
	case r.Entries != nil && j.Record != nil:
		r.Entries.Keep(index, j)
	}
	return scorer, scorer.AddEntry(entry)
}

// Title names the run for people: by its model if it declares one.
func (r *Run) Title() string {
	system := r.Report.GetDeclaration().GetSystem()
	switch {
	case system.GetModel() == "":
		return r.id()
	case system.GetVersion() == "":
		return system.GetModel()
	}
	return system.GetModel() + " " + system.GetVersion()
}

func (r *Run) id() string {
	if id := r.Report.GetDeclaration().GetRunId(); id != "" {
		return id
	}
	return r.Name
}

// Incomplete reports whether the run has open slots.
func (r *Run) Incomplete() bool {
	p := r.Report.GetPreservation()
	return p != nil && !p.GetComplete() || r.Report.GetAdmission().GetOpenSlots() > 0
}
