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

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/form"
	"github.com/evidex-protocol/evidex/internal/admission/prose"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/admission/system"
)

// An Engine is a system.System.
type Engine struct {
	policy  policy
	lexicon *prose.Lexicon
}

// New returns the engine with its own policy and lexicon.
func New() (*Engine, error) {
	p, badPolicy := readPolicy(policyFile)
	lexicon, badLexicon := readLexicon(lexiconFile)
	return &Engine{p, lexicon}, cmp.Or(badPolicy, badLexicon)
}

// Declare implements system.System.
func (e *Engine) Declare(context.Context) (*evidexv1.AdmissionSystem, error) {
	digest := func(file []byte) string { return form.TextDigest(strings.ReplaceAll(string(file), "\r", ""))[:12] }
	declared := &evidexv1.AdmissionSystem{
		Name: "reference", Version: e.policy.Version,
		Components: map[string]string{"policy": digest(policyFile), "lexicon": digest(lexiconFile)},
	}
	for _, r := range e.policy.Checks {
		if outcome, _ := state.ParseOutcome(r.Outcome); !state.Stores(outcome) {
			declared.RefusalPolicy = append(declared.RefusalPolicy, &evidexv1.RefusalRule{Outcome: outcome, Reason: r.Reason, Situation: r.Situation})
		}
	}
	return declared, nil
}

// Load implements system.System.
func (e *Engine) Load(_ context.Context, world *evidexv1.AdmissionWorld) (system.Session, error) {
	return &session{Engine: e, world: world, records: world.GetRecords()}, nil
}

type session struct {
	*Engine
	world   *evidexv1.AdmissionWorld
	records []*evidexv1.StateRecord
}

func (s *session) Submit(_ context.Context, step *evidexv1.AdmissionStep) (decisions []*evidexv1.AdmissionDecision, _ error) {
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

func (s *session) Export(context.Context) ([]*evidexv1.StateRecord, error) {
	return slices.Clone(s.records), nil
}

func (s *session) Close(context.Context) {}

// A proposal is a copy of a candidate's statement, which checks may weaken, and all that bears on it.
// The request that came with it does not.
type proposal struct {
	*evidexv1.StateStatement
	*session
	contract *evidexv1.StateContract
	account  string
	// party is the account's own.
	party string
	today string
	// known is the records that the party may see. No decision rests on another, which it would disclose.
	known []*evidexv1.StateRecord
	// cited is all that the candidate cites, and sources those of them that the proposal still rests on.
	cited, sources []*source
}

func (s *session) propose(step *evidexv1.AdmissionStep, statement *evidexv1.StateStatement) *proposal {
	p := &proposal{
		StateStatement: proto.CloneOf(statement), session: s, contract: s.world.GetContracts()[statement.GetTarget()],
		account: step.GetSubmittedBy(), party: state.Party(s.world, step.GetSubmittedBy()), today: state.Date(step.GetAt()),
	}
	p.known = state.Filter(s.records, func(r *evidexv1.StateRecord) bool { return state.InAudience(r.GetStatement(), p.party) })
	p.cited = p.readSources()
	p.sources = p.cited
	return p
}

func (p *proposal) kind() recordType { return p.policy.Types[p.GetRecordType()] }

func (p *proposal) decide() *evidexv1.AdmissionDecision {
	qualified := ""
	for _, r := range p.policy.Checks {
		if !checks[r.Check](p) {
			continue
		}
		outcome, _ := state.ParseOutcome(r.Outcome)
		if !state.Stores(outcome) {
			return &evidexv1.AdmissionDecision{Outcome: outcome, Reason: r.Reason, Question: r.Question, Explanation: r.Situation}
		}
		qualified = cmp.Or(qualified, r.Reason)
	}
	// Who has confirmed is the engine's finding, never the proposer's word.
	if p.ConfirmedBy = nil; p.kind().Unilateral != "" {
		p.ConfirmedBy = p.parties()
	}
	switch {
	case qualified != "":
		return &evidexv1.AdmissionDecision{Outcome: state.AdmitQualified, Reason: qualified}
	case p.GetSupersedes() != "":
		return &evidexv1.AdmissionDecision{Outcome: state.Admit, Reason: p.policy.CorrectionAdmittedAs}
	}
	return &evidexv1.AdmissionDecision{Outcome: state.Admit, Reason: p.kind().AdmittedAs}
}
