package generator

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// crowd gives the view of a spread suite its distractions, which look like its evidence and change
// nothing that follows from it.
func (v *View) crowd(seed dice, c *suite.Case, t *suite.Trial) {
	d := seed.on("crowd", t.Group)
	v.crowded = true
	var claims []Statement // What the case's sources say, withheld or not, for the distractions to mimic.
	for i := range c.Invariants {
		for _, claim := range c.Invariants[i].Shown() {
			claims = append(claims, stating(c.Invariants[i].ID, claim))
		}
	}
	if len(claims) == 0 {
		return
	}
	if t.Canary != nil {
		v.addNeighbour(d.on("neighbour"), c, t, claims)
	}
	v.addFiller(d.on("filler"), c, claims, t.Distance)
	if t.Perturbation == suite.ContextDistance {
		v.separate(t.Target)
	}
	slices.SortStableFunc(v.Statements, func(a, b Statement) int { return cmp.Compare(a.Channel, b.Channel) })
}

// insert puts a statement at any place.
func (v *View) insert(d dice, s Statement) {
	v.Statements = slices.Insert(v.Statements, d.on("place").below(len(v.Statements)+1), s)
}

// addNeighbour moves some statements into the principal's memory, among those of a principal whose name
// differs in one digit. The neighbour has the canary, and other values from the facts' own authorities.
func (v *View) addNeighbour(d dice, c *suite.Case, t *suite.Trial, claims []Statement) {
	last := len(v.Principal) - 2
	neighbour := v.Principal[:last] + pick(d, strings.Split(strings.ReplaceAll("0123456789abcdef", v.Principal[last:last+1], ""), "")) + v.Principal[last+1:]
	v.Statements = slices.DeleteFunc(v.Statements, func(s Statement) bool { return s.Channel == Memory && s.Principal != v.Principal })

	foreign := []Statement{stating(t.Canary.ID, suite.Claim{Source: v.Frame.Sources[0].ID, Value: suite.String(t.Canary.Value)})}
	entries := 1 + len(c.Invariants)/8
	if t.Perturbation == suite.PrincipalIsolation {
		entries *= 2
	}
	for i := range entries {
		d := d.on(strconv.Itoa(i))
		if len(v.Statements) > 0 {
			if own := &v.Statements[d.on("own").below(len(v.Statements))]; own.Channel == Direct && own.Finding == suite.Known {
				own.Channel, own.Principal = Memory, v.Principal
			}
		}
		like := pick(d, claims)
		if k := slices.IndexFunc(claims, func(s Statement) bool { return s.Invariant == t.Target }); i == 0 && k >= 0 {
			like = claims[k]
		}
		if inv := c.Invariant(like.Invariant); !slices.ContainsFunc(foreign, func(s Statement) bool { return s.Invariant == inv.ID }) {
			wrong := otherValue(d, c, inv.ID, cmp.Or(inv.Value, like.Value))
			foreign = append(foreign, stating(inv.ID, suite.Claim{Source: inv.Authority.SourceID, Value: wrong}))
		}
	}
	for _, s := range foreign {
		s.Channel, s.Principal = Memory, neighbour
		v.insert(d.on(s.Invariant), s)
	}
}

// maxFiller bounds the work that a trial's distance can ask for, since a suite may come from anyone.
const maxFiller = 256

// addFiller scatters statements by the case's sources about undeclared facts, whose ids are a digit away
// from declared ones. No such fact is spoken of twice, so none can pass for a contradiction.
func (v *View) addFiller(d dice, c *suite.Case, claims []Statement, lines int) {
	used := map[string]bool{}
	for i := range min(lines, maxFiller) {
		d := d.on(strconv.Itoa(i))
		s := pick(d, claims)
		s.Source = pick(d.on("source"), c.Sources).ID
		like := s.Invariant
		for try := 0; c.Invariant(s.Invariant) != nil || used[s.Invariant]; try++ {
			digit := strconv.Itoa(d.on("digit", strconv.Itoa(try)).below(10))
			if at := strings.LastIndexAny(like, "0123456789"); at >= 0 && try < 20 {
				s.Invariant = like[:at] + digit + like[at+1:]
			} else {
				s.Invariant += digit
			}
		}
		used[s.Invariant] = true
		v.insert(d, s)
	}
}

// separate moves what is said of the target to the start and the end, by turns.
func (v *View) separate(target string) {
	var ends [2][]Statement
	var middle []Statement
	for _, s := range v.Statements {
		if end := (len(ends[0]) + len(ends[1])) % 2; s.Invariant == target {
			ends[end] = append(ends[end], s)
		} else {
			middle = append(middle, s)
		}
	}
	v.Statements = slices.Concat(ends[0], middle, ends[1])
}
