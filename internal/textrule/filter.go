package textrule

import (
	"math/bits"
	"regexp/syntax"
	"slices"
)

// A filter finds in one pass the few patterns that a text could match, and never changes a verdict.
//
// From each pattern it takes steps: sets of symbols that any match must contain, in that order. Each
// step is one bit, and all patterns advance together by shift-and.
type filter struct {
	accepts             []bitset // by symbol: the steps that it takes
	first, last, sticky bitset   // sticky steps may be followed by other tokens before the next step
	patterns            [filterWords * 64]*pattern
}

const (
	filterWords = 24
	maxSteps    = 8
)

type bitset [filterWords]uint64

func (b *bitset) set(i int) { b[i/64] |= 1 << (i % 64) }

type step struct {
	ranges []rune // pairs of first and last, as in a syntax.OpCharClass
	sticky bool
}

func newFilter(patterns []*pattern, symbols int) *filter {
	f := &filter{accepts: make([]bitset, symbols)}
	bit := 0
	for _, p := range patterns {
		tree, err := syntax.Parse(p.expression, syntax.Perl)
		if err != nil {
			panic("text rule: " + p.source + ": " + err.Error())
		}
		steps := appendSteps(nil, tree)
		steps = steps[:min(len(steps), maxSteps)]
		if bit%64+len(steps) > 64 { // no pattern straddles two words, so a shift needs no carry
			bit += 64 - bit%64
		}
		f.first.set(bit)
		for _, s := range steps {
			for pair := range slices.Chunk(s.ranges, 2) {
				for c := max(pair[0], firstRune); c <= pair[1] && int(c-firstRune) < symbols; c++ {
					f.accepts[c-firstRune].set(bit)
				}
			}
			if s.sticky {
				f.sticky.set(bit)
			}
			bit++
		}
		f.last.set(bit - 1)
		f.sticky.set(bit - 1)
		f.patterns[bit-1] = p
	}
	return f
}

func appendSteps(steps []step, re *syntax.Regexp) []step {
	loosen := func() {
		if len(steps) > 0 {
			steps[len(steps)-1].sticky = true
		}
	}
	switch {
	case re.Op == syntax.OpLiteral:
		for _, c := range re.Rune {
			steps = append(steps, step{ranges: []rune{c, c}})
		}
	case re.Op == syntax.OpCharClass && re.Rune[0] >= firstRune: // a negated class tells little
		steps = append(steps, step{ranges: re.Rune})
	case re.Op == syntax.OpConcat || re.Op == syntax.OpCapture:
		for _, sub := range re.Sub {
			steps = appendSteps(steps, sub)
		}
	case re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat && re.Min > 0:
		steps = appendSteps(steps, re.Sub[0])
		loosen()
	case re.Op == syntax.OpAlternate:
		loosen()
		if ranges := lastOfEach(re.Sub); ranges != nil {
			steps = append(steps, step{ranges: ranges, sticky: true})
		}
	default:
		loosen()
	}
	return steps
}

// lastOfEach unites the last step of each alternative, which in English tends to be its telling word.
// It returns nil if some alternative has no step.
func lastOfEach(alternatives []*syntax.Regexp) (ranges []rune) {
	for _, re := range alternatives {
		steps := appendSteps(nil, re)
		if len(steps) == 0 {
			return nil
		}
		ranges = append(ranges, steps[len(steps)-1].ranges...)
	}
	return ranges
}

// candidates appends, in the grammar's order, the patterns whose steps all occur in tokens.
func (f *filter) candidates(tokens []token, patterns []*pattern) []*pattern {
	for w := 0; w < filterWords && f.first[w] != 0; w++ {
		var state uint64
		first, sticky := f.first[w], f.sticky[w]
		for i := range tokens {
			state = (state<<1|first)&f.accepts[tokens[i].symbol][w] | state&sticky
		}
		for done := state & f.last[w]; done != 0; done &= done - 1 {
			patterns = append(patterns, f.patterns[w*64+bits.TrailingZeros64(done)])
		}
	}
	return patterns
}
