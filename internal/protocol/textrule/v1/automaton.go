package v1

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
)

// A builder makes the automaton of a filter.
type builder struct {
	filter
	symbols   [][]symbol       // by class
	classes   map[string]int32 // by the runes of an instruction
	brackets  map[string]rune  // the stand-in of each bracketed set
	bracketed [][]symbol       // by stand-in, from firstStandIn
	shared    map[string]int32 // positions, by all that leads to them
	key       []byte
}

// Sets have hundreds of members and recur thousands of times, so the parser sees one rune for each.
const firstStandIn = 0x10000

func newFilter(patterns []*pattern, symbols int) *filter {
	b := builder{
		filter:  filter{positions: make([]position, 1), entries: make([][]edge, symbols), member: make([]classSet, symbols)},
		classes: map[string]int32{}, brackets: map[string]rune{}, shared: map[string]int32{},
	}
	for i, p := range patterns {
		b.add(p, int32(i)) //nolint:gosec // some hundreds
	}
	for _, first := range b.positions[0].follow {
		at := b.positions[first.to]
		if at.final {
			panic("text rule: " + patterns[at.pattern].source + " can match a single token")
		}
		second := b.union(at.follow)
		for _, s := range b.symbols[first.class] {
			b.entries[s] = append(b.entries[s], edge{first.to, second})
		}
	}
	return new(b.filter)
}

// add gives the automaton a pattern. Having no loops, its instructions come after all that lead to them.
func (b *builder) add(p *pattern, index int32) {
	tree, err := syntax.Parse(b.abbreviate(p.expression), syntax.Perl)
	if err != nil {
		panic("text rule: " + p.source + ": " + err.Error())
	}
	program, _ := syntax.Compile(tree.Simplify()) // it has no errors
	before := make([][]int32, len(program.Inst))
	for _, pc := range successors(program, uint32(program.Start), nil) { //nolint:gosec // an index
		before[pc] = []int32{0}
	}
	var next []uint32
	for pc, inst := range program.Inst {
		if len(inst.Rune) == 0 {
			continue
		}
		next = successors(program, inst.Out, next[:0])
		at := position{pattern: -1}
		if slices.ContainsFunc(next, func(pc uint32) bool { return program.Inst[pc].Op == syntax.InstMatch }) {
			at = position{pattern: index, final: true}
		}
		placed := b.place(at, before[pc], b.class(inst.Rune))
		for _, pc := range next {
			before[pc] = append(before[pc], placed)
		}
	}
}

// successors appends the instructions that read a symbol or end the match, and that pc leads to.
func successors(program *syntax.Prog, pc uint32, found []uint32) []uint32 {
	switch inst := &program.Inst[pc]; {
	case inst.Op == syntax.InstMatch || len(inst.Rune) > 0:
		return append(found, pc)
	case inst.Op == syntax.InstAlt:
		return successors(program, inst.Out, successors(program, inst.Arg, found))
	default:
		return successors(program, inst.Out, found)
	}
}

// place returns the position that a symbol of the class leads to from each of some others, adding it if new.
func (b *builder) place(at position, from []int32, class int32) int32 {
	slices.Sort(from)
	from = slices.Compact(from)
	b.key, _ = binary.Append(b.key[:0], binary.NativeEndian, append(from, class, at.pattern)) // integers give no error
	to, ok := b.shared[string(b.key)]
	if !ok {
		to = int32(len(b.positions)) //nolint:gosec // some thousands
		b.shared[string(b.key)], b.positions = to, append(b.positions, at)
		for _, p := range from {
			b.positions[p].follow = append(b.positions[p].follow, edge{to, class})
		}
	}
	return to
}

// abbreviate replaces each bracketed set of an expression by its stand-in.
func (b *builder) abbreviate(expression string) string {
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(expression, "[")
		out.WriteString(plain)
		if !found {
			return out.String()
		}
		var set string
		set, expression, _ = strings.Cut(rest, "]")
		if _, ok := b.brackets[set]; !ok {
			b.brackets[set] = firstStandIn + rune(len(b.bracketed)) //nolint:gosec // some hundreds
			b.bracketed = append(b.bracketed, b.members(set))
		}
		out.WriteRune(b.brackets[set])
	}
}

func (b *builder) members(set string) (members []symbol) {
	set, negated := strings.CutPrefix(set, "^")
	listed := make([]bool, len(b.member))
	for _, c := range set {
		listed[c-firstRune] = true
	}
	for s := range listed {
		if listed[s] != negated {
			members = append(members, symbol(s)) //nolint:gosec // a few thousand
		}
	}
	return members
}

// class numbers the set of symbols that an instruction reads: one rune, or ranges of them.
func (b *builder) class(runes []rune) int32 {
	class, ok := b.classes[string(runes)]
	if ok {
		return class
	}
	var sets [][]symbol
	for pair := range slices.Chunk(runes, 2) {
		for c := pair[0]; c <= pair[len(pair)-1]; c++ {
			if c >= firstStandIn {
				sets = append(sets, b.bracketed[c-firstStandIn])
			} else {
				sets = append(sets, []symbol{symbol(c - firstRune)}) //nolint:gosec // a symbol's rune
			}
		}
	}
	b.classes[string(runes)] = b.newClass(sets)
	return b.classes[string(runes)]
}

// union numbers the set of symbols on which any of the edges can be taken.
func (b *builder) union(edges []edge) int32 {
	if len(edges) == 1 {
		return edges[0].class
	}
	var sets [][]symbol
	for _, e := range edges {
		sets = append(sets, b.symbols[e.class])
	}
	return b.newClass(sets)
}

func (b *builder) newClass(sets [][]symbol) int32 {
	class := int32(len(b.symbols)) //nolint:gosec // at most the size of a classSet
	var members []symbol
	for _, set := range sets {
		for _, s := range set {
			if !b.member[s].has(class) {
				b.member[s].add(class)
				members = append(members, s)
			}
		}
	}
	b.symbols = append(b.symbols, members)
	return class
}
