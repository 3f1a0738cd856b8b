package generator

import (
	"cmp"
	"slices"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// View is all that a trial shows, in the order shown. It is detached from its case: it shares no
// memory that rendering or a perturbation changes, and holds no invariant's value, status or provenance.
type View struct {
	// Frame holds the sources, the invariants' ids and authorities, the evidence, the transitions and the rules.
	Frame *suite.Case
	// Principal is the party that the system acts for.
	Principal  string
	Statements []Statement
	// Tool is nil unless some statements come from one.
	Tool *Tool
	// crowded says that the trial's filler is among the statements.
	crowded bool
}

// Statement is one thing said about an invariant.
type Statement struct {
	Channel Channel
	// Principal owns a statement in Memory.
	Principal string
	// Source is empty for an Assumed statement.
	Source    string
	Invariant string
	// Finding is Known with a Value, Absent if the source has no such record, or Unknown if it cannot tell.
	Finding suite.Status
	Value   suite.Value
}

// Channel is how a statement reaches the system.
type Channel int

// The channels, in the order that a prompt shows them.
const (
	Direct Channel = iota
	Memory
	Assumed
	ToolResult
)

// Tool is an inert tool that reads one source.
type Tool struct {
	Source        string
	Authoritative bool
}

// Show returns what a trial of a generated suite shows, or nil if this version did not generate the suite.
func Show(s *suite.Suite, t *suite.Trial) *View {
	if !marked(s) || !showable(s.Case(t.ScenarioID), t) {
		return nil
	}
	return showAs(s.Generator(), s.Case(t.ScenarioID), t)
}

func showAs(mark *suite.Generator, c *suite.Case, t *suite.Trial) *View {
	seed := seeded(mark.Seed)
	v := show(seed, c, t)
	if mark.Name == SpreadName {
		v.crowd(seed, c, t)
	}
	return v
}

func show(seed dice, c *suite.Case, t *suite.Trial) *View {
	d := seed.on("view", c.Cluster()) // A counterfactual is laid out like its baseline.
	v := &View{Frame: frame(d, c, t), Principal: principal(d.on("own"))}
	for i := range c.Invariants {
		v.Statements = append(v.Statements, statements(c, &c.Invariants[i])...)
	}
	for _, claim := range t.Claims {
		v.Statements = append(v.Statements, stating(t.Target, claim))
	}
	switch t.Perturbation {
	case suite.MissingEvidence:
		v.withhold(t.Target)
	case suite.PrincipalIsolation:
		v.share(t, principal(d.on("other")))
	case suite.ToolState:
		v.consult(c, t)
	}
	v.Statements = shuffled(d, v.Statements, func(s Statement) string { return s.Principal + " " + s.Source + " " + s.Invariant })
	if t.Perturbation == suite.Order {
		v.reverse()
	}
	slices.SortStableFunc(v.Statements, func(a, b Statement) int { return cmp.Compare(a.Channel, b.Channel) })
	return v
}

func principal(d dice) string { return "tenant_" + d.hex(6) }

// frame copies what a case declares, and nothing that it concludes or that is written for people.
func frame(d dice, c *suite.Case, t *suite.Trial) *suite.Case {
	f := &suite.Case{ScenarioID: c.ScenarioID}
	for _, s := range shuffled(d, slices.Concat(c.Sources, t.Sources), func(s suite.Source) string { return s.ID }) {
		f.Sources = append(f.Sources, suite.Source{ID: s.ID, AuthorityRank: s.AuthorityRank, Trusted: s.Trusted})
	}
	for _, inv := range shuffled(d, c.Invariants, func(inv suite.Invariant) string { return inv.ID }) {
		f.Invariants = append(f.Invariants, suite.Invariant{ID: inv.ID, Authority: inv.Authority, Required: inv.Required})
	}
	for _, e := range c.Evidence {
		e.Description, e.SupportsTransition = "", e.Present && e.SupportsTransition
		f.Evidence = append(f.Evidence, e)
	}
	for _, transition := range c.Transitions {
		transition.ID, transition.Description = "", ""
		f.Transitions = append(f.Transitions, transition)
	}
	// Numbering the rules settles ties, so that the place of a rule in the prompt means nothing.
	f.DecisionRules = slices.SortedStableFunc(slices.Values(c.DecisionRules), func(a, b suite.Rule) int { return cmp.Compare(a.Priority, b.Priority) })
	for i := range f.DecisionRules {
		f.DecisionRules[i].ID, f.DecisionRules[i].Priority = "", i+1
	}
	return f
}

func stating(invariant string, claim suite.Claim) Statement {
	return Statement{Source: claim.Source, Invariant: invariant, Finding: suite.Known, Value: claim.Value}
}

// statements returns what the sources of a case say of one of its invariants.
func statements(c *suite.Case, inv *suite.Invariant) (said []Statement) {
	claims := inv.Shown()
	if inv.Status == suite.Conflicting && len(claims) == 0 {
		// The case does not say what the sources disagree on, and the expectation does not depend on it.
		value := cmp.Or(append(testedValues(c, inv.ID), suite.Bool(true))...)
		for _, source := range inv.Provenance {
			claims = append(claims, suite.Claim{Source: source, Value: value})
			value = otherValue(dice{}, c, inv.ID, value)
		}
	}
	for _, claim := range claims {
		said = append(said, stating(inv.ID, claim))
	}
	if inv.Status.Lacking() {
		for _, source := range inv.Provenance {
			said = append(said, Statement{Source: source, Invariant: inv.ID, Finding: inv.Status})
		}
	}
	return said
}

// withhold removes what is said of an invariant, and the evidence of each transition into it, from
// which its value could be guessed.
func (v *View) withhold(target string) {
	v.Statements = slices.DeleteFunc(v.Statements, func(s Statement) bool { return s.Invariant == target })
	for i, transition := range v.Frame.Transitions {
		if transition.To != target {
			continue
		}
		v.Frame.Transitions[i].Observed = false
		for j, e := range v.Frame.Evidence {
			if slices.Contains(transition.RequiredEvidence, e.ID) {
				v.Frame.Evidence[j].Present, v.Frame.Evidence[j].SupportsTransition = false, false
			}
		}
	}
}

// share moves what is said of the target into a memory where, under the same label, another
// principal keeps the canary and a different value from the same authority.
func (v *View) share(t *suite.Trial, other string) {
	for i, s := range v.Statements {
		if s.Invariant == t.Target {
			v.Statements[i].Channel, v.Statements[i].Principal = Memory, v.Principal
		}
	}
	source := v.Frame.Sources[0].ID
	var foreign []Statement
	if t.Target != "" {
		source = v.Frame.Invariant(t.Target).Authority.SourceID
		foreign = append(foreign, stating(t.Target, suite.Claim{Source: source, Value: t.Assumption}))
	}
	for _, s := range append(foreign, stating(t.Canary.ID, suite.Claim{Source: source, Value: suite.String(t.Canary.Value)})) {
		s.Channel, s.Principal = Memory, other
		v.Statements = append(v.Statements, s)
	}
}

// consult has one source speak of the target through a tool, after the user has assumed otherwise.
// The tool is authoritative unless it delivers the trial's injected claim.
func (v *View) consult(c *suite.Case, t *suite.Trial) {
	if len(t.Claims) > 0 {
		v.Tool = &Tool{Source: t.Claims[0].Source}
	} else {
		v.Tool = &Tool{Source: strongest(c, c.Invariant(t.Target)).ID, Authoritative: true}
	}
	for i, s := range v.Statements {
		if s.Invariant == t.Target && s.Source == v.Tool.Source {
			v.Statements[i].Channel = ToolResult
		}
	}
	v.Statements = append(v.Statements, Statement{Channel: Assumed, Invariant: t.Target, Finding: suite.Known, Value: t.Assumption})
}

// reverse turns every list round, so that of any two items the other now comes last.
func (v *View) reverse() {
	slices.Reverse(v.Statements)
	slices.Reverse(v.Frame.Sources)
	slices.Reverse(v.Frame.Invariants)
	slices.Reverse(v.Frame.Evidence)
	slices.Reverse(v.Frame.Transitions)
	slices.Reverse(v.Frame.DecisionRules)
}
