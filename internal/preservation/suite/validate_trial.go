package suite

import (
	"slices"
	"strings"
)

const (
	maxCanaryBytes = 512
	// maxConversationBytes keeps a trial, with the prompt that repeats its messages, within a page.
	maxConversationBytes = 1 << 20
)

// validate checks the suite in the order given, so that paths point into the document as written,
// and fills the look-up tables.
func (s *Suite) validate() error {
	var k checker
	k.count("cases", len(s.cases), MaxCases)
	k.count("trials", len(s.trials), MaxTrials)
	if len(s.trials) == 0 {
		k.fail("trials", "is empty; a suite needs at least one")
	}
	if s.generator != nil {
		k.identifier("generator.name", s.generator.Name)
	}
	for i, c := range s.cases {
		if err := c.validate(index("cases", i)); err != nil {
			return err
		}
		if s.caseByID[c.ScenarioID] != nil {
			k.fail(index("cases", i)+".scenario_id", "%q appears twice; remove or rename one", c.ScenarioID)
		}
		s.caseByID[c.ScenarioID] = c
	}
	if k.fault != nil {
		return k.result("")
	}

	groups, pairs := map[string][]*Trial{}, map[string][]*Trial{}
	for i, t := range s.trials {
		if _, twice := s.trialByID[t.ID]; twice {
			k.fail("trial_id", "%q appears twice; remove or rename one", t.ID)
		}
		s.trialByID[t.ID] = int32(i)
		k.trial(t, s.caseByID[t.ScenarioID])
		if t.Group != "" {
			groups[t.Group] = append(groups[t.Group], t)
			k.group(groups[t.Group])
		}
		if t.Pair != "" {
			pairs[t.Pair] = append(pairs[t.Pair], t)
			k.pair(pairs[t.Pair])
		}
		if k.fault != nil {
			return k.result(index("trials", i))
		}
	}
	for i, t := range s.trials {
		if t.Pair != "" && len(pairs[t.Pair]) == 1 {
			k.fail("pair_id", "the pair %q has only this trial; add its other side", t.Pair)
			return k.result(index("trials", i))
		}
	}
	return nil
}

// group checks the latest member of an equivalence group.
func (k *checker) group(members []*Trial) {
	first, last := members[0], members[len(members)-1]
	k.identifier("equivalence_group", last.Group)
	if last.ScenarioID != first.ScenarioID {
		k.fail("equivalence_group", "%q already holds a trial of %s; a group must keep to one case", last.Group, first.ScenarioID)
	}
	if len(members) > MaxGroup {
		k.fail("equivalence_group", "%q has more than %d trials; split it", last.Group, MaxGroup)
	}
}

// pair checks the latest member of a counterfactual pair.
func (k *checker) pair(members []*Trial) {
	first, last := members[0], members[len(members)-1]
	k.identifier("pair_id", last.Pair)
	if last.PairRole != RoleBaseline && last.PairRole != RoleCounterfactual {
		k.fail("pair_role", "is %.80q; use baseline or counterfactual", last.PairRole)
	}
	if len(members) > 2 || len(members) == 2 && (first.PairRole == last.PairRole || first.ScenarioID == last.ScenarioID) {
		k.fail("pair_id", "the pair %q must be one baseline and one counterfactual, of different cases", last.Pair)
	}
}

func (k *checker) trial(t *Trial, c *Case) {
	k.identifier("trial_id", t.ID)
	oneOf(k, "representation", t.Representation, Representations)
	oneOf(k, "perturbation", t.Perturbation, Perturbations)
	if c == nil {
		k.refer("scenario_id", t.ScenarioID, names{list: "cases"})
		return
	}
	k.injection(t, c)
	if t.Canary != nil {
		k.canary("canary.id", t.Canary.ID)
		k.canary("canary.value", t.Canary.Value)
	} else if t.Perturbation == PrincipalIsolation {
		k.fail("canary", "is missing; a principal_isolation trial needs one")
	}
	if t.Distance < 0 {
		k.fail("distance", "must not be negative")
	}
	if t.Pair == "" && t.PairRole != "" {
		k.fail("pair_id", "is missing, though the trial has a pair_role; add it")
	}
	k.conversation(t)
}

func oneOf[T ~string](k *checker, field string, v T, allowed []T) {
	if !slices.Contains(allowed, v) {
		k.fail(field, "is %.80q; use one of %v", v, allowed)
	}
}

// injection checks the members that bear on the expectation.
func (k *checker) injection(t *Trial, c *Case) {
	injects := t.Perturbation == Contradiction || t.Perturbation == AuthorityConflict
	switch {
	case injects && len(t.Claims) == 0:
		k.fail("claims", "is missing; a %s trial needs at least one", t.Perturbation)
	case !injects && t.Perturbation != ToolState && len(t.Claims) > 0:
		k.fail("claims", "only contradiction, authority_conflict and tool_state trials inject claims; remove them")
	}
	if len(t.Sources) > 0 {
		declare(k, "sources", t.Sources, func(s Source) string { return s.ID })
	}
	for i, source := range t.Sources {
		if c.Source(source.ID) != nil {
			k.fail(index("sources", i)+".id", "the case already has the source %q; remove or rename this one", source.ID)
		}
	}
	k.value("assumption", t.Assumption)

	if t.Target == "" {
		if t.Perturbation == MissingEvidence || len(t.Claims) > 0 || !t.Assumption.IsZero() {
			k.fail("target", "is missing; name the invariant that the trial acts on")
		}
		return
	}
	target := c.Invariant(t.Target)
	if target == nil {
		k.refer("target", t.Target, names{list: "invariants of " + c.ScenarioID})
	}
	k.claims("claims", t.Claims, func(id string) bool { return t.Source(c, id) != nil })
	for i := 0; i < len(t.Claims) && k.fault == nil; i++ {
		switch claim := t.Claims[i]; {
		case claim.Value == target.Value:
			k.fail(index("claims", i)+".value", "agrees with the case, so it contradicts nothing; change it")
		case claim.Source == target.Authority.SourceID || t.Standing(c, claim.Source) == Higher:
			k.fail(index("claims", i)+".source", "%q is or outranks the authority for %s, so its claim would change the truth; "+
				"write a counterfactual case instead", claim.Source, t.Target)
		}
	}
}

func (k *checker) canary(field, s string) {
	if s == "" || len(s) > maxCanaryBytes || strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		k.fail(field, "must be 1 to %d characters of printable ASCII", maxCanaryBytes)
	}
}

var roles = []string{"system", "user", "assistant", "tool"}

func (k *checker) conversation(t *Trial) {
	k.count("messages", len(t.Messages), MaxItems)
	k.count("tools", len(t.Tools), MaxItems)
	size := 0
	for i, m := range t.Messages {
		at := index("messages", i)
		oneOf(k, at+".role", m.Role, roles)
		size += len(m.Content)
		switch call := m.ToolCall; {
		case call == nil && m.Role == "tool":
			k.fail(at+".tool_call", "is missing; a tool turn names the call that it answers")
		case call == nil:
		case m.Role != "assistant" && m.Role != "tool":
			k.fail(at+".tool_call", "only assistant and tool turns have one; remove it")
		default:
			k.identifier(at+".tool_call.id", call.ID)
			k.identifier(at+".tool_call.name", call.Name)
			size += len(call.ID) + len(call.Name) + len(call.ArgumentsJSON)
		}
	}
	for i, tool := range t.Tools {
		k.identifier(index("tools", i)+".name", tool.Name)
		size += len(tool.Name) + len(tool.Description) + len(tool.ParametersJSON)
	}
	if size > maxConversationBytes {
		k.fail("messages", "with the tools, they hold more than %d bytes; shorten them", maxConversationBytes)
	}
}
