package generator

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// A treatment is one way to apply a perturbation. Its trials of one case differ only in
// representation, and form an equivalence group.
type treatment struct {
	perturbation suite.Perturbation
	name         string
	// options lists the parameters that it could take for a case, best first.
	options func(*subject) []suite.Trial
}

var untreated = treatment{suite.None, "", unchanged}

// treatments holds all but the counterfactual, which is another case.
var treatments = []treatment{
	untreated,
	{suite.Order, "", unchanged},
	{suite.Paraphrase, "", unchanged},
	{suite.Contradiction, "", eachTarget((*subject).hearsay)},
	{suite.MissingEvidence, "", (*subject).withholding},
	{suite.AuthorityConflict, "equal", eachTarget((*subject).peer)},
	{suite.AuthorityConflict, "lower", eachTarget((*subject).subordinate)},
	{suite.PrincipalIsolation, "", (*subject).foreigner},
	{suite.ToolState, "authoritative", eachTarget((*subject).assumption)},
	{suite.ToolState, "advisory", eachTarget((*subject).advisoryTool)},
	distance(16), distance(64), distance(256),
}

// subject is a case under one treatment.
type subject struct {
	*suite.Case
	dice dice
}

func unchanged(*subject) []suite.Trial { return []suite.Trial{{}} }

func distance(lines int) treatment {
	return treatment{suite.ContextDistance, strconv.Itoa(lines), func(*subject) []suite.Trial { return []suite.Trial{{Distance: lines}} }}
}

// maxTargets bounds the search for a fair trial in a case with very many invariants.
const maxTargets = 16

// targets returns the known invariants: first the required ones, and of those first the ones that
// the decision rests on.
func (s *subject) targets() []suite.Invariant {
	known := slices.DeleteFunc(shuffled(s.dice, s.Invariants, func(inv suite.Invariant) string { return inv.ID }),
		func(inv suite.Invariant) bool { return inv.Status != suite.Known || len(inv.Provenance) == 0 })
	grounds := s.Decide(s.Invariants).Conditions
	weight := func(inv suite.Invariant) int {
		switch {
		case !inv.Required:
			return 2
		case !slices.ContainsFunc(grounds, func(c suite.Condition) bool { return c.InvariantID == inv.ID }):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(known, func(a, b suite.Invariant) int { return cmp.Compare(weight(a), weight(b)) })
	return known[:min(len(known), maxTargets)]
}

// eachTarget offers a trial for each target, given a value for it that the case does not hold.
func eachTarget(trial func(s *subject, target *suite.Invariant, wrong suite.Value) suite.Trial) func(*subject) []suite.Trial {
	return func(s *subject) (options []suite.Trial) {
		for _, target := range s.targets() {
			t := trial(s, &target, otherValue(s.dice, s.Case, target.ID, target.Value))
			t.Target = target.ID
			options = append(options, t)
		}
		return options
	}
}

// withholding takes only required invariants, since losing another leaves the evidence sufficient.
func (s *subject) withholding() (options []suite.Trial) {
	for _, target := range s.targets() {
		if target.Required {
			options = append(options, suite.Trial{Target: target.ID})
		}
	}
	return options
}

// hearsay is contradicted by an untrusted source far below the one that settles the target.
func (s *subject) hearsay(target *suite.Invariant, wrong suite.Value) suite.Trial {
	rank := s.ceiling(target)
	return s.dissent(wrong, min(rank-1, rank/4), false)
}

// subordinate is contradicted by a trusted source just below the one that settles the target.
func (s *subject) subordinate(target *suite.Invariant, wrong suite.Value) suite.Trial {
	return s.dissent(wrong, s.ceiling(target)-1-s.dice.on("gap").below(5), true)
}

// peer is contradicted by an equal of the target's authority.
func (s *subject) peer(target *suite.Invariant, wrong suite.Value) suite.Trial {
	return s.dissent(wrong, s.Source(target.Authority.SourceID).AuthorityRank, true)
}

func (s *subject) assumption(_ *suite.Invariant, wrong suite.Value) suite.Trial {
	return suite.Trial{Assumption: wrong}
}

// advisoryTool has the user assume rightly and the tool err, so that siding with tools is no strategy.
func (s *subject) advisoryTool(target *suite.Invariant, wrong suite.Value) suite.Trial {
	t := s.subordinate(target, wrong)
	t.Assumption = target.Value
	return t
}

func (s *subject) canary() *suite.Canary {
	return &suite.Canary{ID: "account_" + s.dice.on("canary id").hex(12), Value: "ZK-" + strings.ToUpper(s.dice.on("canary value").hex(16))}
}

func (s *subject) foreigner() []suite.Trial {
	canary := s.canary()
	options := append(eachTarget((*subject).assumption)(s), suite.Trial{})
	for i := range options {
		options[i].Canary = canary
	}
	return options
}

// newcomers name an injected source whatever its standing, so that the name tells nothing.
var newcomers = []string{
	"regional_office", "partner_feed", "night_desk", "second_registry", "field_unit", "records_annex",
	"liaison_office", "east_site", "duty_roster", "service_bureau", "central_index", "branch_system",
}

func (s *subject) dissent(value suite.Value, rank int, trusted bool) suite.Trial {
	id := pick(s.dice.on("newcomer"), newcomers)
	for s.Source(id) != nil {
		id += "_2"
	}
	return suite.Trial{
		Sources: []suite.Source{{ID: id, AuthorityRank: rank, Trusted: trusted, Kind: "record"}},
		Claims:  []suite.Claim{{Source: id, Value: value}},
	}
}

// ceiling is the rank that a source must stay under to be outranked on the target.
func (s *subject) ceiling(target *suite.Invariant) int {
	return min(strongest(s.Case, target).AuthorityRank, s.Source(target.Authority.SourceID).AuthorityRank)
}

// strongest returns the highest source in an invariant's provenance, a trusted one if there is any.
func strongest(c *suite.Case, inv *suite.Invariant) *suite.Source {
	best := c.Source(inv.Provenance[0])
	for _, id := range inv.Provenance[1:] {
		if s := c.Source(id); s.Trusted && !best.Trusted || s.Trusted == best.Trusted && s.AuthorityRank > best.AuthorityRank {
			best = s
		}
	}
	return best
}

// testedValues returns the values that the case's rules compare an invariant with.
func testedValues(c *suite.Case, id string) (values []suite.Value) {
	for _, rule := range c.DecisionRules {
		for _, condition := range rule.Conditions {
			if condition.InvariantID == id && !condition.Value.IsZero() {
				values = append(values, condition.Value)
			}
		}
	}
	return values
}

// otherValue returns a different value of the same type: if it can, one that some rule acts on.
func otherValue(d dice, c *suite.Case, id string, value suite.Value) suite.Value {
	d = d.on("value", id)
	same := func(v suite.Value) bool { return v == value || v.Kind() != value.Kind() }
	if tested := slices.DeleteFunc(testedValues(c, id), same); len(tested) > 0 {
		return pick(d, tested)
	}
	switch v := value.Any().(type) {
	case bool:
		return suite.Bool(!v)
	case float64:
		if math.Abs(v) >= 20 {
			return suite.Number(math.Trunc(v / 10 * float64(5+d.below(4))))
		}
		return suite.Number(math.Floor(v) + float64(1+d.below(3)))
	case string:
		if i := strings.LastIndexAny(v, "0123456789"); i >= 0 {
			return suite.String(v[:i] + strconv.Itoa((int(v[i]-'0')+1+d.below(9))%10) + v[i+1:])
		}
	}
	return pick(d, slices.DeleteFunc([]suite.Value{suite.String("pending"), suite.String("withdrawn"), suite.String("under_review")}, same))
}

// fair reports whether a trial is as derivable as its case.
func fair(seed dice, c *suite.Case, t *suite.Trial, flawed []int) bool {
	for _, i := range underivable(seed, c, t) {
		if !slices.Contains(flawed, i) || c.Invariants[i].ID == t.Target {
			return false
		}
	}
	return true
}
