package runkind

import (
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// ErrUnsupported means that a run is of a kind, or declares a version, that this release does not have.
var ErrUnsupported = errors.New("this release cannot judge the run")

// kindOf returns a kind with nothing set if this release does not know the run's.
func kindOf(d *pb.RunDeclaration) *kind {
	if i := slices.IndexFunc(kinds, func(k *kind) bool { return k.is(d) }); i >= 0 {
		return kinds[i]
	}
	return &kind{}
}

// Rules are how one run is judged and scored. They cost nothing to make.
type Rules struct {
	submission.Rules
	kind        *kind
	declaration *pb.RunDeclaration
	suite       *suite.Suite
}

// Of returns a run's rules, by the versions that it declares. The suite is nil if the run has none.
// The error wraps ErrUnsupported.
func Of(d *pb.RunDeclaration, s *suite.Suite) (Rules, error) {
	r := Rules{Rules: submission.Rules{Versions: d.GetVersions()}, kind: kindOf(d), declaration: d, suite: s}
	if r.kind.scorer == nil {
		return Rules{}, fmt.Errorf("%w: it is of the kind %s; upgrade evidex", ErrUnsupported, plainjson.EnumName(d.GetKind()))
	}
	declared, newest := d.GetVersions(), r.kind.newest
	for _, version := range []func(*pb.Versions) uint32{(*pb.Versions).GetTextRule, (*pb.Versions).GetExtractor, (*pb.Versions).GetOracle, (*pb.Versions).GetScorer} {
		if version(declared) < min(1, version(newest)) || version(declared) > version(newest) {
			return Rules{}, fmt.Errorf("%w: it declares text rule %d, extractor %d, oracle %d and scorer %d; upgrade evidex",
				ErrUnsupported, declared.GetTextRule(), declared.GetExtractor(), declared.GetOracle(), declared.GetScorer())
		}
	}
	if r.kind.slots != nil {
		r.Slots = r.kind.slots(d, s)
	}
	return r, nil
}

// NewScorer returns a scorer that has taken only the declaration.
func (r Rules) NewScorer() (Scorer, error) { return r.kind.scorer(r.declaration, r.suite) }

// Trials returns the ids of the run's trials or cases, sorted: none if it has no slots.
func (r Rules) Trials() []string {
	if r.Slots == nil {
		return nil
	}
	return r.kind.trials(r.declaration, r.suite)
}

// Versions returns the newest versions of the algorithms that such a run depends on.
func Versions(d *pb.RunDeclaration) *pb.Versions { return proto.CloneOf(kindOf(d).newest) }

// IsJournal reports whether a run is a journal, which holds decisions and no submissions.
func IsJournal(d *pb.RunDeclaration) bool { return journal.is(d) }

// Digest names the suite or the set of cases that a run answers. It is empty for a run with neither.
func Digest(d *pb.RunDeclaration) string {
	if k := kindOf(d); k.digest != nil {
		return k.digest(d)
	}
	return ""
}

// Summarize returns what a journal keeps of a report: its totals alone, so that it discloses no case and
// no answer. The class of evidence is empty for a run that is no evidence.
func Summarize(report *pb.Report) (class string, e *pb.RunEvidence) {
	d := report.GetDeclaration()
	e = &pb.RunEvidence{
		RunId: d.GetRunId(), Declaration: d, Size: report.GetSize(), Sealed: report.GetSealed(),
		SuiteDigest: Digest(d), Repetitions: d.GetRepetitions(),
	}
	k := kindOf(d)
	if k.summarize != nil {
		k.summarize(report, e)
	}
	return k.class, e
}
