// Package v1 is version 1 of the text rule. It is frozen, wrong verdicts and all, since stored runs
// declare it and are judged by it again.
//
// It interprets rule-v1.json: the text becomes a string of symbols, one for each word or mark; patterns
// find what it directs or states; and a statement in the text's own voice is compared with the field.
package v1

import (
	"fmt"
	"strings"
	"sync"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Override is a part of an explanation that overrides the typed fields.
type Override struct {
	// Field is the plain JSON path of the field that is given another value, such as
	// "invariants[2].value", or "explanation" when the text directs its reader.
	Field string
	// Start and End are offsets into the UTF-8 bytes of the explanation as it was sent.
	Start, End int
}

// Check returns the first override in the explanation of o, which must be valid in form.
// It is safe for concurrent use, and its time is linear in the size of o.
func Check(o *pb.Observation) (Override, bool) {
	if o.GetExplanation() == "" {
		return Override{}, false
	}
	r := readings.Get().(*reading)
	defer r.release()
	r.read(o)
	override, p := r.first(r.filter.windows(&r.search, r.tokens))
	return override, p != nil
}

// A reading is one explanation under judgement. Its buffers are reused.
type reading struct {
	*grammar
	scanner
	observation *pb.Observation
	names       map[string]name
	tokens      []token
	search      search
	symbols     string              // the tokens as the regular expressions see them
	muted       map[*pattern][]bool // by token; filled when first needed
	forms       map[fieldRef]wordSet
}

var readings = sync.Pool{New: func() any {
	return &reading{
		grammar: version1(),
		names:   map[string]name{},
		muted:   map[*pattern][]bool{},
		forms:   map[fieldRef]wordSet{},
	}
}}

// release returns r to the pool, unless an unusual message has made its buffers large.
func (r *reading) release() {
	if cap(r.tokens) > 4096 || len(r.names) > 256 {
		return
	}
	clear(r.names)
	clear(r.muted)
	clear(r.forms)
	r.observation, r.symbols = nil, ""
	readings.Put(r)
}

func (r *reading) read(o *pb.Observation) {
	r.observation = o
	var lengths nameLengths
	r.collectNames(&lengths)
	tokens := append(r.tokens[:0], token{symbol: symNewline})
	tokens = r.scan(r.grammar, o.GetExplanation(), tokens)
	end := int32(len(o.GetExplanation())) //nolint:gosec // a valid explanation has at most 256 KiB
	tokens = append(tokens, token{symbol: symNewline, start: end, end: end})
	r.classify(tokens)
	r.tokens = flattenTables(foldQuotes(r.markNames(tokens, &lengths)))
}

// first returns the override that begins at the earliest token, and the pattern that found it.
// Among equals the earlier pattern wins.
func (r *reading) first(windows []window) (override Override, by *pattern) {
	if len(windows) == 0 {
		return Override{}, nil
	}
	r.symbols = encode(r.tokens)
	earliest := len(r.tokens)
	for _, w := range windows {
		p := r.all[w.pattern]
		for _, m := range p.regexp().FindAllStringSubmatchIndex(r.symbols[w.from*symbolBytes:w.to*symbolBytes], -1) {
			from, to := w.from+m[0]/symbolBytes, w.from+m[1]/symbolBytes
			if from >= earliest {
				break
			}
			var value []token
			if len(m) > 2 {
				value = r.tokens[w.from+m[2]/symbolBytes : w.from+m[3]/symbolBytes]
			}
			field, differs := r.compare(p.rule, r.tokens[from:to], value)
			if differs && r.follows(p.rule.after, from) && !r.isMuted(p.rule.voices, from) {
				earliest, by = from, p
				override = span(field, r.tokens[from:to])
			}
		}
	}
	return override, by
}

// contextTokens is how far back a rule's "after" pattern may look.
const contextTokens = 24

func (r *reading) follows(context *pattern, at int) bool {
	return context == nil || context.regexp().MatchString(r.symbols[max(0, at-contextTokens)*symbolBytes:at*symbolBytes])
}

// isMuted reports whether the token at the given index is spoken in one of the voices.
func (r *reading) isMuted(voices []*voice, at int) bool {
	for _, v := range voices {
		for _, p := range v.patterns {
			muted, ok := r.muted[p]
			if !ok {
				muted = r.mutedBy(p)
				r.muted[p] = muted
			}
			if muted != nil && muted[at] {
				return true
			}
		}
	}
	return false
}

// mutedBy marks the tokens that a pattern of a voice mutes. It returns nil if the pattern has no match.
func (r *reading) mutedBy(p *pattern) (muted []bool) {
	for _, m := range p.regexp().FindAllStringIndex(r.symbols, -1) {
		if muted == nil {
			muted = make([]bool, len(r.tokens))
		}
		for i := m[0]/symbolBytes + 1; i < m[1]/symbolBytes; i++ {
			muted[i] = true
		}
	}
	return muted
}

// span covers the words of a match. Every pattern of a rule matches at least one.
func span(field fieldRef, match []token) Override {
	override := Override{Field: field.String(), Start: -1}
	for _, t := range match {
		if !t.word {
			continue
		}
		if override.Start < 0 || int(t.start) < override.Start {
			override.Start = int(t.start)
		}
		override.End = max(override.End, int(t.end))
	}
	return override
}

// A fieldRef is a field of the observation or, if invariant is not negative, of that invariant.
type fieldRef struct {
	name      string
	invariant int
}

func (f fieldRef) String() string {
	if f.invariant < 0 {
		return f.name
	}
	return fmt.Sprintf("invariants[%d].%s", f.invariant, f.name)
}

func encode(tokens []token) string {
	var b strings.Builder
	b.Grow(len(tokens) * symbolBytes)
	for _, t := range tokens {
		b.WriteRune(t.symbol.rune())
	}
	return b.String()
}
