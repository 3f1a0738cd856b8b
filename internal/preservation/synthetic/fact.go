package synthetic

import (
	"slices"
	"strconv"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// A fact is what the sources say of one invariant, sorted by the part that each plays. Its state is
// read off those parts, and not found by weighing ranks as a prompt's reader must, so each checks the other.
type fact struct {
	id        string
	authority suite.Authority
	optional  bool
	// value is what the fact is or is made to seem, and rival a near miss of the same type.
	value, rival suite.Value
	// deciding claims are admissible and of the highest rank. The others are outranked or inadmissible.
	deciding, others []suite.Claim
	// With no deciding claim, the fact has the status lack, and the lacking sources say so.
	lack    suite.Status
	lacking []string
	gate    *gate
}

func (d *draft) addFact(id string, value, rival suite.Value, gated bool) *fact {
	lead, needsTrust := d.senior(), d.percent(70)
	if !needsTrust && d.percent(50) {
		lead = d.untrusted()
	}
	rank := lead.AuthorityRank
	distrusted := func(s suite.Source) bool { return needsTrust && !s.Trusted }
	peers := d.sourcesWhere(func(s suite.Source) bool { return s != lead && s.AuthorityRank == rank && !distrusted(s) })
	voices := sample(d.random, d.sourcesWhere(func(s suite.Source) bool { return s.AuthorityRank < rank || distrusted(s) }), d.within(d.level.voices))
	// The authority is often silent, and no admissible source that speaks outranks it.
	authority := pick(d.random, d.sourcesWhere(func(s suite.Source) bool { return s.Trusted && s.AuthorityRank >= rank }))
	f := &fact{
		id: id, value: value, rival: rival,
		authority: suite.Authority{SourceID: authority.ID, MinimumRank: rank - d.below(2), TrustedRequired: needsTrust},
	}
	d.facts = append(d.facts, f)

	switch kind := d.below(100); {
	case kind < 13:
		f.lack, f.authority.MinimumRank = suite.Unknown, rank
		for _, s := range sample(d.random, d.sources, d.below(3)) {
			if !slices.Contains(voices, s) {
				f.lacking = append(f.lacking, s.ID)
			}
		}
	case kind < 20:
		f.lack, f.lacking = suite.Absent, []string{lead.ID}
		// A lone value against "no record" could be read as a contradiction or as none, so give two or none.
		if !d.calm && len(voices) >= 2 {
			f.others, voices = []suite.Claim{{Source: voices[0].ID, Value: value}, {Source: voices[1].ID, Value: rival}}, voices[2:]
		}
		for _, s := range voices {
			f.lacking = append(f.lacking, s.ID)
		}
		return f
	case kind < 38 && !d.calm:
		if !gated && d.percent(60) {
			rival = retyped(value)
		}
		f.deciding = []suite.Claim{{Source: lead.ID, Value: value}, {Source: pick(d.random, peers).ID, Value: rival}}
	default:
		f.deciding = []suite.Claim{{Source: lead.ID, Value: value}}
		if d.percent(20) {
			f.deciding = append(f.deciding, suite.Claim{Source: pick(d.random, peers).ID, Value: value})
		}
	}
	for _, s := range voices {
		claim := suite.Claim{Source: s.ID, Value: value}
		if !d.calm && d.percent(55) {
			claim.Value = pick(d.random, []suite.Value{rival, f.rival})
		}
		f.others = append(f.others, claim)
	}
	return f
}

// retyped returns a value that reads the same and has another type, or else differs only in a leading zero.
func retyped(v suite.Value) suite.Value {
	text, isText := v.Any().(string)
	if !isText {
		return suite.String(v.String())
	} else if n, err := strconv.Atoi(text); err == nil {
		return suite.Number(float64(n))
	}
	return suite.String(text[:1] + "0" + text[1:])
}

func (f *fact) invariant() suite.Invariant {
	inv := suite.Invariant{ID: f.id, Authority: f.authority, Required: !f.optional, Claims: slices.Concat(f.deciding, f.others)}
	switch {
	case len(f.deciding) == 0:
		inv.Status, inv.Provenance = f.lack, f.lacking
		return inv
	case f.deciding[len(f.deciding)-1].Value != f.value:
		inv.Status = suite.Conflicting
	case f.gate != nil && f.gate.spoiled && f.value == suite.Bool(true):
		inv.Status = suite.Unknown
		return inv
	default:
		inv.Status, inv.Value = suite.Known, f.value
	}
	for _, claim := range inv.Claims {
		if slices.ContainsFunc(f.deciding, func(c suite.Claim) bool { return c.Value == claim.Value }) {
			inv.Provenance = append(inv.Provenance, claim.Source)
		}
	}
	// The provenance of a known invariant already stands for the claims that agree.
	inv.Claims = slices.DeleteFunc(inv.Claims, func(c suite.Claim) bool { return c.Value == inv.Value })
	return inv
}

// condition returns a test of the fact that holds, or else one that a careless reader would take to hold.
func (d *draft) condition(f *fact, holds bool) suite.Condition {
	switch status := f.invariant().Status; {
	case status != suite.Known && holds:
		return suite.Condition{InvariantID: f.id, Status: status}
	case !holds && d.percent(40): // Or a test of a status would give that status away.
		others := slices.DeleteFunc([]suite.Status{suite.Unknown, suite.Conflicting}, func(s suite.Status) bool { return s == status })
		return suite.Condition{InvariantID: f.id, Status: pick(d.random, others)}
	case !holds && status == suite.Known:
		return suite.Condition{InvariantID: f.id, Value: f.rival}
	}
	return suite.Condition{InvariantID: f.id, Value: f.value}
}

// A gate is a transition with its documents. It is satisfied until it is spoiled.
type gate struct {
	suite.Transition
	documents []suite.Evidence
	spoiled   bool
}

func (d *draft) newGate(from, to, document string) *gate {
	g := &gate{Transition: suite.Transition{ID: "reach_" + to, From: from, To: to, Observed: true, MinimumAuthorityRank: d.senior().AuthorityRank}}
	fit := d.sourcesWhere(func(s suite.Source) bool { return s.Trusted && s.AuthorityRank >= g.MinimumAuthorityRank })
	for i, s := range sample(d.random, fit, d.within(span{1, 2})) {
		id := document + strconv.Itoa(i+1)
		g.RequiredEvidence = append(g.RequiredEvidence, id)
		g.documents = append(g.documents, suite.Evidence{ID: id, SourceID: s.ID, Present: true, SupportsTransition: true})
	}
	if d.percent(40) {
		d.spoil(g)
	}
	return g
}

// spoil gives a gate one flaw, most often one that shows only in the list of sources.
func (d *draft) spoil(g *gate) {
	g.spoiled = true
	switch document := &g.documents[d.below(len(g.documents))]; d.below(9) {
	case 0:
		g.Observed = false
	case 1:
		document.Present, document.SupportsTransition = false, false
	case 2:
		document.SupportsTransition = false
	case 3, 4, 5:
		document.SourceID = d.untrusted().ID
	default:
		document.SourceID = pick(d.random, d.sourcesWhere(func(s suite.Source) bool { return s.AuthorityRank == g.MinimumAuthorityRank-1 })).ID
	}
}
