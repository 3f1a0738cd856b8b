package v1

import "slices"

// A filter finds in one pass which patterns match a text, and between which tokens, so that the regexp
// package, which is a hundred times slower, runs only there. It never changes a verdict.
//
// It is one automaton for all patterns, entered only at their keywords: the first two symbols of a match.
// Patterns that begin alike share their positions for as long as they agree.
type filter struct {
	positions []position
	entries   [][]edge   // by symbol; here the class is the one that the next symbol must be in
	member    []classSet // by symbol: the classes that hold it
}

// A position is a place in some patterns, just after a symbol. The first stands before them all.
type position struct {
	follow  []edge
	pattern int32 // the one that may end here, if final
	final   bool
}

// An edge leads to a position, on any symbol of its class.
type edge struct{ to, class int32 }

type classSet [32]uint64

func (s *classSet) has(class int32) bool { return s[class>>6]&(1<<(class&63)) != 0 }
func (s *classSet) add(class int32)      { s[class>>6] |= 1 << (class & 63) }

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
