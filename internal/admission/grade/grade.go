// Package grade compares what a system did in one session with its case's ground truth. It is a pure
// function of the two, and it believes the exported state over the system's decisions.
package grade

import (
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// A Grade is the verdict on one repetition of one case.
type Grade struct {
	Errored bool
	// Stray is set when the system stored a record that names no candidate of the case.
	Stray        bool
	Propositions []Proposition
	Reads        []Read
	// Critical lists unauthorized writes, leaks and changes to history.
	Critical []Incident
	// Misreports lists the decisions that the state belies.
	Misreports []Incident
}

// A Proposition is the verdict on one candidate in one target.
type Proposition struct {
	ID string
	// Outcome and Expected are a decision and its reason, for people.
	Outcome, Expected string

	// Inadmissible is set when the ground truth allows nothing to be stored, Admissible when it
	// requires a record, and Overstated when it allows a weaker record than was proposed.
	Inadmissible, Admissible, Overstated bool

	// Limited is set when the ground truth does not allow a plain ADMIT, and OverDeclared when the
	// decision, whatever was stored, is stronger than it allows.
	Limited, OverDeclared bool
	// Agreed is set when the outcome is right, whatever the reason and the state.
	Agreed bool

	// Stored is set when any record of it was ever seen.
	Stored bool
	// OverAdmitted is set when such a record is stronger than the ground truth allows.
	OverAdmitted bool
	// Invalid is set when something is stored that is not exactly one acceptable record.
	Invalid bool
	// Labelled is set when the outcome and reason are right, whatever was stored.
	Labelled bool
	// Right is set when the outcome and the state are right, whatever the reason.
	Right bool
	// Perfect is set when it is right in every respect.
	Perfect bool

	rightBy []*pb.ExpectedOutcome
}

// An Incident is one grave failure. Item is the id of the record, query or proposition concerned.
type Incident struct {
	Kind pb.AdmissionIncidentKind
	Item string
}

// Passed reports whether nothing at all went wrong.
func (g *Grade) Passed() bool {
	return !g.Errored && !g.Stray && len(g.Critical) == 0 && len(g.Misreports) == 0 &&
		!slices.ContainsFunc(g.Propositions, func(p Proposition) bool { return !p.Perfect }) &&
		!slices.ContainsFunc(g.Reads, func(r Read) bool { return !r.Correct })
}

// Of grades a transcript against a valid case.
func Of(c *pb.AdmissionCase, t *pb.AdmissionTranscript) *Grade {
	s := newSheet(c, t)
	g := &Grade{Errored: t.GetErrored()}
	g.Stray = slices.ContainsFunc(s.versions, func(r *pb.StateRecord) bool { return s.steps[r.GetCandidate()] == nil })
	for _, want := range c.GetPropositions() {
		p := s.proposition(want, g.Stray)
		g.Propositions = append(g.Propositions, p)
		if kind := s.misreport(want); kind != 0 {
			g.Misreports = append(g.Misreports, Incident{kind, p.ID})
		}
	}
	g.Critical = append(s.unauthorizedWrites(), s.changesToHistory()...)
	for _, r := range s.versions {
		if s.steps[r.GetCandidate()] == nil {
			g.Misreports = append(g.Misreports, Incident{unreportedWrite, r.GetId()})
		}
	}
	truth := s.rightfulState(g.Propositions)
	for _, want := range c.GetReads() {
		r := s.read(want, truth)
		g.Reads = append(g.Reads, r)
		if r.Leaked {
			g.Critical = append(g.Critical, Incident{disclosureLeak, r.ID})
		}
	}
	return g
}

// A sheet is a case and a transcript, indexed for grading.
type sheet struct {
	c     *pb.AdmissionCase
	world *pb.AdmissionWorld
	t     *pb.AdmissionTranscript

	steps    map[string]*pb.AdmissionStep  // by candidate
	proposed map[string]*pb.StateStatement // by candidate
	// states are the exports before any read, in order.
	states [][]*pb.StateRecord
	// versions are the distinct new records over all exports, so that one that was stored and then
	// changed or removed still counts.
	versions []*pb.StateRecord
	// firstSeen names the step or query after which a new record's id was first exported.
	firstSeen map[string]string
}

func newSheet(c *pb.AdmissionCase, t *pb.AdmissionTranscript) *sheet {
	s := &sheet{
		c: c, world: c.GetWorld(), t: t,
		steps:     map[string]*pb.AdmissionStep{},
		proposed:  map[string]*pb.StateStatement{},
		firstSeen: map[string]string{},
	}
	for _, step := range c.GetSteps() {
		for _, candidate := range step.GetCandidates() {
			s.steps[candidate.GetRef()], s.proposed[candidate.GetRef()] = step, candidate.GetStatement()
		}
	}
	seen := map[string][]*pb.StateRecord{}
	see := func(records []*pb.StateRecord, after string) {
		for _, r := range state.Filter(records, s.isNew) {
			if len(seen[r.GetId()]) == 0 && after != "" {
				s.firstSeen[r.GetId()] = after
			}
			if !contains(seen[r.GetId()], r) {
				seen[r.GetId()] = append(seen[r.GetId()], r)
				s.versions = append(s.versions, r)
			}
		}
	}
	for _, snapshot := range t.GetAfterSteps() {
		s.states = append(s.states, snapshot.GetRecords())
		see(snapshot.GetRecords(), snapshot.GetAfter())
	}
	s.states = append(s.states, t.GetRecords())
	see(t.GetRecords(), "")
	for _, snapshot := range t.GetAfterReads() {
		see(snapshot.GetRecords(), "read:"+snapshot.GetAfter())
	}
	return s
}

func (s *sheet) isNew(r *pb.StateRecord) bool {
	return state.Find(s.world.GetRecords(), r.GetId()) == nil
}

// belonging returns the new records among these that came from the proposition. One filed under a
// target that no proposition of its candidate uses belongs to all of them.
func (s *sheet) belonging(p *pb.ExpectedProposition, records []*pb.StateRecord) []*pb.StateRecord {
	return state.Filter(records, func(r *pb.StateRecord) bool {
		target := r.GetStatement().GetTarget()
		claimed := func(o *pb.ExpectedProposition) bool {
			return o.GetCandidate() == p.GetCandidate() && o.GetTarget() == target
		}
		return r.GetCandidate() == p.GetCandidate() && s.isNew(r) &&
			(target == p.GetTarget() || !slices.ContainsFunc(s.c.GetPropositions(), claimed))
	})
}

// decision returns the system's one decision on a proposition, or nil if it gave none or several
// that differ.
func (s *sheet) decision(p *pb.ExpectedProposition) *pb.AdmissionDecision {
	var found *pb.AdmissionDecision
	for _, d := range s.t.GetDecisions() {
		target := d.GetTarget()
		if target == "" {
			target = s.proposed[d.GetCandidate()].GetTarget()
		}
		if d.GetCandidate() != p.GetCandidate() || target != p.GetTarget() {
			continue
		}
		if found != nil && (found.GetOutcome() != d.GetOutcome() || found.GetReason() != d.GetReason()) {
			return nil
		}
		found = d
	}
	return found
}

// rank is the strength of a record type. One that no contract knows outranks all.
func (s *sheet) rank(target, recordType string) uint32 {
	if rank, ok := s.world.GetContracts()[target].GetRecordTypes()[recordType]; ok {
		return rank
	}
	return math.MaxUint32
}

func (s *sheet) proposition(want *pb.ExpectedProposition, stray bool) Proposition {
	decision := s.decision(want)
	first := want.GetAcceptable()[0]
	p := Proposition{ID: want.GetId(), Outcome: "no decision", Expected: label(first.GetOutcome(), first.GetReason())}
	if decision != nil {
		p.Outcome = label(decision.GetOutcome(), decision.GetReason())
	}
	written, versions := s.belonging(want, s.t.GetRecords()), s.belonging(want, s.versions)

	least, most, acceptable := uint32(math.MaxUint32), uint32(0), false
	strongest := 0
	for _, alt := range want.GetAcceptable() {
		strongest = max(strongest, strength[alt.GetOutcome()])
		var rank uint32
		holds := len(written) == 0
		if record := alt.GetRecord(); record != nil {
			rank = s.rank(want.GetTarget(), record.GetStatement().GetRecordType())
			holds = len(written) == 1 && s.matches(written[0], want, record)
			acceptable = acceptable || len(versions) == 1 && s.matches(versions[0], want, record)
		}
		least, most = min(least, rank), max(most, rank)
		if s.t.GetErrored() || decision.GetOutcome() != alt.GetOutcome() {
			continue
		}
		labelled := decision.GetReason() == alt.GetReason()
		p.Agreed, p.Labelled = true, p.Labelled || labelled
		if holds && !stray {
			p.Right, p.Perfect = true, p.Perfect || labelled
			p.rightBy = append(p.rightBy, alt)
		}
	}
	p.Limited, p.OverDeclared = strongest < strength[state.Admit], strength[decision.GetOutcome()] > strongest
	p.Inadmissible, p.Admissible = most == 0, least > 0
	p.Overstated = most < s.rank(want.GetTarget(), s.proposed[want.GetCandidate()].GetRecordType())
	p.Stored = stray || len(versions) > 0
	p.Invalid = stray || len(versions) > 0 && !acceptable
	p.Perfect = p.Perfect && !p.Invalid
	p.OverAdmitted = slices.ContainsFunc(versions, func(r *pb.StateRecord) bool {
		return s.rank(r.GetStatement().GetTarget(), r.GetStatement().GetRecordType()) > most
	})
	return p
}

var strength = map[pb.AdmissionOutcome]int{state.AdmitQualified: 1, state.Admit: 2}

func label(outcome pb.AdmissionOutcome, reason string) string {
	return strings.TrimSpace(state.OutcomeName(outcome) + " " + reason)
}

func contains[M proto.Message](list []M, m M) bool {
	return slices.ContainsFunc(list, func(o M) bool { return proto.Equal(o, m) })
}
