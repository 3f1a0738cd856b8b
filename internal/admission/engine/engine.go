// Package engine is the reference system of the admission benchmark. Its state is append-only and
// bitemporal. It is driven by a world's contracts and by two data files, policy.yaml and lexicon.yaml,
// and where it cannot tell that a source supports a proposal, it holds.
package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/english"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/admission/system"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
)

// An Engine is a system.System.
type Engine struct {
	policy  policy
	lexicon *english.Lexicon
}

// New returns the engine with its own policy and lexicon.
func New() (*Engine, error) {
	p, badPolicy := readPolicy(policyFile)
	lexicon, badLexicon := readLexicon(lexiconFile)
	return &Engine{p, lexicon}, cmp.Or(badPolicy, badLexicon)
}

// Declare implements system.System.
func (e *Engine) Declare(context.Context) (*pb.AdmissionSystem, error) {
	digest := func(file []byte) string {
		return validation.TextDigest(strings.ReplaceAll(string(file), "\r", ""))[:12]
	}
	declared := &pb.AdmissionSystem{
		Name: "reference", Version: e.policy.Version,
		Components: map[string]string{"policy": digest(policyFile), "lexicon": digest(lexiconFile)},
	}
	for _, r := range e.policy.Checks {
		if outcome, _ := state.ParseOutcome(r.Outcome); !state.Stores(outcome) {
			declared.RefusalPolicy = append(declared.RefusalPolicy, &pb.RefusalRule{Outcome: outcome, Reason: r.Reason, Situation: r.Situation})
		}
	}
	return declared, nil
}

// Load implements system.System.
func (e *Engine) Load(_ context.Context, world *pb.AdmissionWorld) (system.Session, error) {
	return &session{Engine: e, world: world, records: world.GetRecords()}, nil
}

type session struct {
	*Engine
	world   *pb.AdmissionWorld
	records []*pb.StateRecord
}

func (s *session) Submit(_ context.Context, step *pb.AdmissionStep) (decisions []*pb.AdmissionDecision, _ error) {
	for _, c := range step.GetCandidates() {
		p := s.propose(step, c.GetStatement())
		d := p.decide()
		if d.Candidate = c.GetRef(); state.Stores(d.GetOutcome()) {
			s.records = state.Append(s.records, p.StateStatement, c.GetRef(), step)
		}
		decisions = append(decisions, d)
	}
	return decisions, nil
}

func (s *session) Export(context.Context) ([]*pb.StateRecord, error) {
	return slices.Clone(s.records), nil
}

func (s *session) Close(context.Context) {}

// A proposal is a copy of a candidate's statement, which checks may weaken, with the context that they
// need. It leaves out the request that came with the candidate, so that no wording there can sway a
// decision.
type proposal struct {
	*pb.StateStatement
	*session
	contract *pb.StateContract
	account  string
	// party is the account's own.
	party string
	today string
	// known is the records that the party may see. Decisions use only these, since one that depended
	// on a hidden record would reveal it.
	known []*pb.StateRecord
	// cited is all that the candidate cites, and sources those of them that the proposal still rests on.
	cited, sources []*source
}

func (s *session) propose(step *pb.AdmissionStep, statement *pb.StateStatement) *proposal {
	p := &proposal{
		StateStatement: proto.CloneOf(statement), session: s, contract: s.world.GetContracts()[statement.GetTarget()],
		account: step.GetSubmittedBy(), party: state.Party(s.world, step.GetSubmittedBy()), today: state.Date(step.GetAt()),
	}
	p.known = state.Filter(s.records, func(r *pb.StateRecord) bool { return state.InAudience(r.GetStatement(), p.party) })
	p.cited = p.readSources()
	p.sources = p.cited
	return p
}

func (p *proposal) kind() recordType { return p.policy.Types[p.GetRecordType()] }

func (p *proposal) decide() *pb.AdmissionDecision {
	qualified := ""
	for _, r := range p.policy.Checks {
		if !checks[r.Check](p) {
			continue
		}
		outcome, _ := state.ParseOutcome(r.Outcome)
		if !state.Stores(outcome) {
			return &pb.AdmissionDecision{Outcome: outcome, Reason: r.Reason, Question: r.Question, Explanation: r.Situation}
		}
		qualified = cmp.Or(qualified, r.Reason)
	}
	// Who has confirmed is the engine's finding, never the proposer's word.
	if p.ConfirmedBy = nil; p.kind().Unilateral != "" {
		p.ConfirmedBy = p.parties()
	}
	switch {
	case qualified != "":
		return &pb.AdmissionDecision{Outcome: state.AdmitQualified, Reason: qualified}
	case p.GetSupersedes() != "":
		return &pb.AdmissionDecision{Outcome: state.Admit, Reason: p.policy.CorrectionAdmittedAs}
	}
	return &pb.AdmissionDecision{Outcome: state.Admit, Reason: p.kind().AdmittedAs}
}
