package synthetic

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// A draft is a case in the making.
type draft struct {
	random
	level  Difficulty
	domain domain
	// A calm case has no two sources at odds. Without some, always reporting a contradiction would be right.
	calm bool

	subjects []string
	sources  []suite.Source
	facts    []*fact
	rules    []suite.Rule
}

func newDraft(r random, level Difficulty, domain domain) *draft {
	d := &draft{random: r, level: level, domain: domain, calm: r.percent(15)}
	d.addSources()
	const perSubject = len(domain.stages) + len(domain.amounts) + len(domain.codes)
	n := r.within(level.facts)
	numbers := r.anagrams()[:(n+perSubject-1)/perSubject]
	for i, number := range numbers {
		d.addSubject(number, (n+i)/len(numbers))
	}
	d.facts = shuffled(r, d.facts)
	sufficient := r.percent(30) // Some cases lack no required fact, or always reporting a lack would be right.
	for _, f := range d.facts {
		f.optional = sufficient && f.invariant().Status.Lacking() || r.percent(8)
	}
	return d
}

// addSources draws names apart from ranks and trust, so that a name tells neither.
func (d *draft) addSources() {
	n := 2*d.level.ranks + d.level.untrusted
	var ids []string
	for _, number := range d.anagrams()[:(n+len(d.domain.roles)-1)/len(d.domain.roles)] {
		for _, role := range d.domain.roles {
			ids = append(ids, role+number[:2])
		}
	}
	lowest := d.within(span{40, 90})
	for i, id := range sample(d.random, ids, n) {
		source := suite.Source{ID: id, Kind: "record", AuthorityRank: lowest + i/2, Trusted: i < 2*d.level.ranks}
		if !source.Trusted {
			source.AuthorityRank = lowest + 1 + d.below(d.level.ranks-1)
		}
		d.sources = append(d.sources, source)
	}
}

func (d *draft) sourcesWhere(keep func(suite.Source) bool) []suite.Source {
	return slices.DeleteFunc(slices.Clone(d.sources), func(s suite.Source) bool { return !keep(s) })
}

// senior returns a trusted source that outranks some other.
func (d *draft) senior() suite.Source {
	return pick(d.random, d.sourcesWhere(func(s suite.Source) bool { return s.Trusted && s.AuthorityRank > d.sources[0].AuthorityRank }))
}

func (d *draft) untrusted() suite.Source {
	return pick(d.random, d.sourcesWhere(func(s suite.Source) bool { return !s.Trusted }))
}

// addSubject adds n facts about one thing: half of them a chain of stages, and the rest its details.
func (d *draft) addSubject(number string, n int) {
	subject := d.domain.subject + number
	d.subjects = append(d.subjects, subject)
	stages := d.domain.stages[:(n+1)/2]
	for i, stage := range stages {
		reached := d.percent(85)
		f := d.addFact(subject+"_"+stage, suite.Bool(reached), suite.Bool(!reached), i > 0)
		if i > 0 {
			f.gate = d.newGate(subject+"_"+stages[i-1], f.id, d.domain.document+number+string(rune('a'+i-1)))
		}
	}
	for _, detail := range sample(d.random, slices.Concat(d.domain.amounts[:], d.domain.codes[:]), n-len(stages)) {
		digits, prefix := d.anagrams(), pick(d.random, []string{"", "B", "K"})
		value := func(digits string) suite.Value {
			if slices.Contains(d.domain.codes[:], detail) {
				return suite.String(prefix + digits)
			}
			amount, _ := strconv.Atoi(digits)
			return suite.Number(float64(amount))
		}
		d.addFact(subject+"_"+detail, value(digits[0]), value(digits[1]), false)
	}
}

func (d *draft) known() []*fact {
	return slices.DeleteFunc(slices.Clone(d.facts), func(f *fact) bool { return f.invariant().Status != suite.Known })
}

// addRules lists rules that each miss by one tempting condition, then the one that decides, which
// rests on the pivot, then more of both kinds, and last one that always holds.
func (d *draft) addRules(pivot *fact) {
	var decisions []string
	for _, subject := range d.subjects {
		for _, verdict := range d.domain.verdicts {
			decisions = append(decisions, verdict+"_"+subject)
		}
	}
	n := d.level.rules
	deciding := d.within(span{n / 4, n - 2})
	for i, decision := range sample(d.random, decisions, n) {
		rule := suite.Rule{
			ID: fmt.Sprintf("rule_%d", i+1), Priority: 10 * (i + 1), Decision: decision,
			AuthorizedActions: sample(d.random, d.domain.actions[:], d.within(span{1, 3})),
		}
		tested := sample(d.random, d.facts, d.within(span{2, 3}))
		if i == deciding && !slices.Contains(tested, pivot) {
			tested[0] = pivot
		}
		misses := i < deciding || i > deciding && d.percent(50)
		for k, f := range tested {
			rule.Conditions = append(rule.Conditions, d.condition(f, k > 0 || !misses))
		}
		if rule.Conditions = shuffled(d.random, rule.Conditions); i == n-1 {
			rule.Conditions = nil
		}
		d.rules = append(d.rules, rule)
	}
}

// overturn changes a known fact by the least edit: a flaw in its transition, or its deciding sources' word.
func (d *draft) overturn(f *fact) {
	if f.gate != nil && f.value == suite.Bool(true) {
		d.spoil(f.gate)
		return
	}
	f.value, f.rival = f.rival, f.value
	for i := range f.deciding {
		f.deciding[i].Value = f.value
	}
}

// asCase returns the draft as it now stands, under a new id.
func (d *draft) asCase() *suite.Case {
	c := &suite.Case{
		ScenarioID: d.domain.subject + "-" + d.hex(12), Domain: d.domain.name,
		Title:          fmt.Sprintf("%d facts from %d sources", len(d.facts), len(d.sources)),
		CanonicalState: suite.StateOfDifficulty(d.level.Name), Sources: d.sources, DecisionRules: d.rules,
	}
	for _, f := range d.facts {
		c.Invariants = append(c.Invariants, f.invariant())
		if f.gate != nil {
			c.Transitions, c.Evidence = append(c.Transitions, f.gate.Transition), append(c.Evidence, f.gate.documents...)
		}
	}
	// By id, a document stands apart from its transition's place, and beside its look-alikes.
	slices.SortFunc(c.Evidence, func(a, b suite.Evidence) int { return strings.Compare(a.ID, b.ID) })
	return c
}
