package textrule

import (
	"regexp/syntax"
	"slices"
)

// A filter finds in one pass which patterns match a text, and between which tokens, so that the regexp
// package, which is a hundred times slower, runs only there. It never changes a verdict.
//
// It is one automaton for all patterns, entered only at their keywords: the first two symbols of a match.
type filter struct {
	positions []position
	entries   [][]edge         // by symbol; here the class is the one that the next symbol must be in
	member    []classSet       // by symbol: the classes that hold it
	ranges    [][]rune         // by class
	classes   map[string]int32 // by ranges
}

// A position is a place in a pattern, just after a symbol.
type position struct {
	follow  []edge
	pattern int32
	final   bool
}

// An edge leads to a position, on any symbol of its class.
type edge struct{ to, class int32 }

type classSet [32]uint64

func (s *classSet) has(class int32) bool { return s[class>>6]&(1<<(class&63)) != 0 }
func (s *classSet) add(class int32)      { s[class>>6] |= 1 << (class & 63) }

func newFilter(patterns []*pattern, symbols int) *filter {
	f := &filter{entries: make([][]edge, symbols), member: make([]classSet, symbols), classes: map[string]int32{}}
	for i, p := range patterns {
		for _, first := range f.add(p, int32(i)) { //nolint:gosec // a few hundred
			var second []rune
			for _, next := range f.positions[first.to].follow {
				second = append(second, f.ranges[next.class]...)
			}
			e := edge{first.to, f.class(second)}
			if f.positions[first.to].final {
				panic("text rule: " + p.source + " can match a single token")
			}
			for s := range f.member {
				if f.member[s].has(first.class) {
					f.entries[s] = append(f.entries[s], e)
				}
			}
		}
	}
	return f
}

// class numbers a set of symbols, given as the runes of an instruction.
func (f *filter) class(ranges []rune) int32 {
	if len(ranges) == 1 {
		ranges = []rune{ranges[0], ranges[0]}
	}
	class, ok := f.classes[string(ranges)]
	if !ok {
		class = int32(len(f.classes)) //nolint:gosec // a few hundred
		f.classes[string(ranges)], f.ranges = class, append(f.ranges, ranges)
		for pair := range slices.Chunk(ranges, 2) {
			for s := max(int(pair[0])-firstRune, 0); s <= int(pair[1])-firstRune && s < len(f.member); s++ {
				f.member[s].add(class)
			}
		}
	}
	return class
}

// add appends the positions of a pattern, and returns the edges by which it begins.
func (f *filter) add(p *pattern, index int32) []edge {
	tree, err := syntax.Parse(p.expression, syntax.Perl)
	if err != nil {
		panic("text rule: " + p.source + ": " + err.Error())
	}
	program, _ := syntax.Compile(tree.Simplify()) // it has no errors
	edges := make([]edge, len(program.Inst))
	for pc, inst := range program.Inst {
		if len(inst.Rune) > 0 {
			edges[pc] = edge{int32(len(f.positions)), f.class(inst.Rune)} //nolint:gosec // some thousands
			f.positions = append(f.positions, position{pattern: index})
		}
	}
	visited := make([]*position, len(program.Inst))
	var reach func(pc uint32, from *position)
	reach = func(pc uint32, from *position) {
		if visited[pc] == from {
			return
		}
		visited[pc] = from
		switch inst := &program.Inst[pc]; {
		case inst.Op == syntax.InstMatch:
			from.final = true
		case len(inst.Rune) > 0:
			from.follow = append(from.follow, edges[pc])
		case inst.Op == syntax.InstAlt:
			reach(inst.Arg, from)
			reach(inst.Out, from)
		default:
			reach(inst.Out, from)
		}
	}
	for pc, inst := range program.Inst {
		if len(inst.Rune) > 0 {
			reach(inst.Out, &f.positions[edges[pc].to])
		}
	}
	var start position
	reach(uint32(program.Start), &start) //nolint:gosec // an index
	return start.follow
}

// A window holds every match of a pattern: all lie in tokens[from:to].
type window struct{ pattern, from, to int }

// A thread is a match under way, which began at the token from.
type thread struct{ position, from int32 }

// A search holds the buffers of filter.windows.
type search struct {
	threads, next []thread
	seen          []uint64 // by position: the step at which a thread last reached it
	step          uint64
	found         []window
}

// windows returns a window for each pattern that matches, in the patterns' order.
func (f *filter) windows(s *search, tokens []token) []window {
	if s.seen == nil {
		s.seen = make([]uint64, len(f.positions))
	}
	s.found = s.found[:0]
	threads, next := s.threads[:0], s.next
	for i := range len(tokens) {
		s.step++
		member, second := &f.member[tokens[i].symbol], &f.member[tokens[min(i+1, len(tokens)-1)].symbol]
		next = next[:0]
		for _, t := range threads { // oldest first, so that a position keeps its earliest beginning
			for _, e := range f.positions[t.position].follow {
				if !member.has(e.class) || s.seen[e.to] == s.step {
					continue
				}
				s.seen[e.to], next = s.step, append(next, thread{e.to, t.from})
				if at := &f.positions[e.to]; at.final {
					s.widen(window{int(at.pattern), int(t.from), i + 1})
				}
			}
		}
		for _, e := range f.entries[tokens[i].symbol] {
			if second.has(e.class) {
				next = append(next, thread{e.to, int32(i)}) //nolint:gosec // a bounded text
			}
		}
		threads, next = next, threads
	}
	s.threads, s.next = threads, next
	return s.found
}

func (s *search) widen(w window) {
	i, found := slices.BinarySearchFunc(s.found, w, func(a, b window) int { return a.pattern - b.pattern })
	if found {
		s.found[i].from, s.found[i].to = min(s.found[i].from, w.from), w.to
	} else {
		s.found = slices.Insert(s.found, i, w)
	}
}
