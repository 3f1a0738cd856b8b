package textrule

import (
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

const (
	maxPhraseWords = 8 // the longest run of words that can be one token
	maxQuotedWords = 4 // the longest quotation that can be a value
)

// A reading is one explanation under judgement.
type reading struct {
	*Grammar
	*buffers
	*naming
	observation *pb.Observation
	decision    string // its key

	topic       int     // one more than the position of the invariant that a bare "value:" is about
	heading     []token // of the rationale that is being read, where there are several
	antecedent  *token  // the line's last subject, which "it" stands for
	lineStart   int     // how many findings the earlier lines had
	decisionAt  int     // where the text last names the recorded decision as its own
	hedgedAt    int     // where it last hedges or corrects
	turnedAt    int     // where it last objects or corrects
	recoveredAt int     // the last such turn after which it came back to the recorded decision
	findings    []finding
}

// buffers are reused from one reading to the next.
type buffers struct {
	scanner
	memory
	tokens, spare []token
	hedges        []hedge
	sets          map[int]map[string]bool
	mentioned     map[string]bool  // the sources that the text names
	agreed        map[fieldRef]int // for each field, where the text last agrees with it
}

// Check is the package's Check, by this word list.
func (g *Grammar) Check(o *pb.Observation) (Override, bool) { return g.read(o, false) }

// read returns the first override in the explanation of o or, if near is set, its first near miss.
func (g *Grammar) read(o *pb.Observation, near bool) (Override, bool) {
	b, _ := g.pool.Get().(*buffers)
	if b == nil {
		b = &buffers{
			memory: memory{keys: map[string]string{}, namings: map[string]*naming{}},
			sets:   map[int]map[string]bool{}, mentioned: map[string]bool{}, agreed: map[fieldRef]int{},
		}
	}
	r := reading{Grammar: g, buffers: b, observation: o}
	r.naming, r.decision = r.findNaming(), r.keyOf(o.GetDecision())
	r.tokens = r.scan(g, o.GetExplanation(), r.tokens[:0])
	r.readLines(r.joinNeighbours(foldQuotations(r.joinPhrases(r.tokens))))
	override, found := r.first()
	if near {
		override, found = r.nearMiss()
	}
	if cap(r.tokens) <= 4096 && r.bytes <= maxMemoryBytes { // An unusual message does not pin its memory.
		clear(r.sets)
		clear(r.mentioned)
		clear(r.agreed)
		g.pool.Put(b)
	}
	return override, found
}

// joinPhrases makes one token of each longest run of words that the word list or the observation has.
// The tokens must be those of the last scan.
func (r *reading) joinPhrases(tokens []token) []token {
	out := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t, last := &tokens[i], i
		for j := i; j < min(i+maxPhraseWords, len(tokens)) && tokens[j].word(); j++ {
			key := r.keyFrom(i, j)
			p, n := r.phrases[key], r.name(key)
			if p.class != 0 || n.invariant > 0 || n.source {
				t.class, t.invariant, t.source, last = p.class, max(n.invariant, 0), n.source, j
			}
			if !p.goes && !n.goes {
				break
			}
		}
		if last > i {
			t.key, t.end, t.numeral = r.keyFrom(i, last), tokens[last].end, ""
			t.identifier = false
		}
		if t.source {
			r.mentioned[t.key] = true
		}
		if i = last; t.is(short) && i+1 < len(tokens) && tokens[i+1].mark == '.' {
			i++
		}
		out = append(out, *t)
	}
	return out
}

const quotationMarks = `"'’`

// foldQuotations removes quotation marks, and makes one word of what stands between two.
func foldQuotations(tokens []token) []token {
	first := 0
	for first < len(tokens) && !tokens[first].among(quotationMarks) {
		first++
	}
	out := tokens[:first]
	var opener token
	open := -1 // where the open quotation begins in out
	for _, t := range tokens[first:] {
		switch {
		case !t.among(quotationMarks):
			if t.mark == '\n' && len(out) > 0 && out[len(out)-1].mark == '\n' {
				open = -1
			}
			out = append(out, t)
		case open < 0 && t.mark != closingQuote:
			opener, open = t, len(out)
		case open >= 0 && (t.mark == '"') == (opener.mark == '"'):
			inside, word := out[open:], token{start: opener.start, end: t.end}
			switch {
			case len(inside) == 1 && inside[0].word():
				word = inside[0]
			case len(inside) <= maxQuotedWords && !slices.ContainsFunc(inside, func(t token) bool { return !t.word() }):
				word.key = joinKeys(inside)
			}
			word.quoted = true
			out, open = append(out[:open], word), -1
		}
	}
	return out
}

// joinNeighbours rewrites XML tags, and makes one token of a number with its unit and of a subject
// with the words that say which of its fields is meant.
func (r *reading) joinNeighbours(tokens []token) []token {
	out := tokens[:0]
	beyond := token{mark: '\n'}
	at := func(i int) *token {
		if i < len(tokens) {
			return &tokens[i]
		}
		return &beyond
	}
	named := false // the line has spoken of the fields, and of nobody else since
	for i := 0; i < len(tokens); i++ {
		t, second, third := &tokens[i], at(i+1), at(i+2)
		switch {
		case t.mark == '<' && second.word() && third.mark == '>':
			out, i = append(out, *second, token{mark: ':'}, token{mark: '{'}), i+2
			continue
		case t.mark == '<' && second.mark == '/' && third.word() && at(i+3).mark == '>':
			out, i = append(out, token{mark: '}'}, token{mark: ','}), i+3
			continue
		case t.mark == '[' && second.mark == ']':
			*t, i = token{key: "none", class: r.phrases["none"].class, start: t.start, end: second.end}, i+1
		case t.numeral != "" && (second.mark == '/' || second.key == "out of") && third.numeral != "":
			t.per, t.end, i = third.numeral, third.end, i+2
		case t.numeral != "" && second.mark == '%':
			t.per, t.end, i = "100", second.end, i+1
		case t.numeral != "" && second.is(unit):
			t.end, i = second.end, i+1
		case t.is(parts) && (second.key == "of" || second.key == "for") && third.invariant > 0:
			third.start, third.part, third.class = t.start, t.class&parts, 0
			t, i = third, i+2
		case t.invariant > 0 && second.is(parts) && !t.quoted && !second.quoted:
			t.end, t.part, t.class, i = second.end, second.class&parts, 0, i+1
		case t.subject() && second.is(fieldWord):
			t.end, t.class, i = second.end, t.class&subjects|fields, i+1
		}
		switch {
		case t.is(fields):
			named = true
		case t.is(report) && len(out) > 0 && out[len(out)-1].is(fields|fieldWord):
			t.class &^= report
		case t.mark == '\n' || t.source || t.is(report):
			named = false
		case t.is(note) && (named || len(out) > 0 && out[len(out)-1].is(mine)):
			t.class |= text
		case named && t.is(pronoun):
			t.class |= fields
		}
		if len(out) == i { // Nothing has been joined yet, so the token is in its place.
			out = out[:i+1]
		} else {
			out = append(out, *t)
		}
	}
	return out
}
