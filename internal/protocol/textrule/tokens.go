package textrule

import (
	"net/url" //nolint:depguard // only to decode percent escapes
	"slices"
	"strings"
	"sync"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

const (
	maxPhraseWords = 8   // the longest run of words that can be one token
	maxQuotedWords = 4   // the longest quotation that can be a value
	maxKeyed       = 512 // the most bytes of a string that a word can stand for
)

// A reading is one explanation under judgement.
type reading struct {
	*Grammar
	*buffers
	observation *pb.Observation
	decision    string // its key
	mark        int    // one more than the position of the invariant that a grade is held against
	scored      bool   // a word of some invariant's name is one for a score

	topic      int     // one more than the position of the invariant that a bare "value:" is about
	heading    []token // of the rationale that is being read, where there are several
	antecedent *token  // the line's last subject, which "it" stands for
	lineStart  int     // how many findings the earlier lines had
	decisionAt int     // where the text last names the recorded decision as its own
	findings   []finding
}

// buffers are reused from one reading to the next.
type buffers struct {
	scanner
	tokens, spare []token
	hedges        []hedge
	names         map[string]name
	keys          map[string]string
	sets          map[int]map[string]bool
	mentioned     map[string]bool  // the sources that the text names
	agreed        map[fieldRef]int // for each field, where the text last agrees with it
}

var pool = sync.Pool{New: func() any {
	return &buffers{
		names: map[string]name{}, keys: map[string]string{}, sets: map[int]map[string]bool{},
		mentioned: map[string]bool{}, agreed: map[fieldRef]int{},
	}
}}

// A name is what a key stands for in one observation.
type name struct {
	invariant int // one more than its position, or -1 if several have the key
	source    bool
	piece     bool // it is a word of a source's name
	goes      bool // a longer key begins with it
}

// Check is the package's Check, by this word list.
func (g *Grammar) Check(o *pb.Observation) (Override, bool) {
	r := reading{Grammar: g, buffers: pool.Get().(*buffers), observation: o}
	r.collectNames()
	r.tokens = r.scan(g, o.GetExplanation(), r.tokens[:0])
	r.readLines(r.joinNeighbours(foldQuotations(r.joinPhrases(r.tokens))))
	override, found := r.first()
	if cap(r.tokens) <= 4096 && len(r.keys) <= 256 { // An unusual message does not pin its memory.
		clear(r.names)
		clear(r.keys)
		clear(r.sets)
		clear(r.mentioned)
		clear(r.agreed)
		pool.Put(r.buffers)
	}
	return override, found
}

// keyOf returns the key of one of the observation's strings.
func (r *reading) keyOf(s string) string {
	if len(s) > maxKeyed {
		return ""
	}
	key, ok := r.keys[s]
	if !ok {
		plain, err := url.PathUnescape(s)
		if err != nil || strings.ToValidUTF8(plain, "") != plain {
			plain = s
		}
		r.spare = r.scan(r.Grammar, plain, r.spare[:0])
		key = joinKeys(r.spare)
		r.keys[s] = key
	}
	return key
}

func (r *reading) collectNames() {
	add := func(key string, invariant int) {
		n := r.names[key]
		switch {
		case key == "":
			return
		case invariant == 0:
			n.source = true
		case r.phrases[key].class&(subjects&^verdict) != 0:
		case n.invariant == 0:
			n.invariant = invariant
		default:
			n.invariant = -1
		}
		r.names[key] = n
		for word := range strings.SplitSeq(key, " ") {
			if n := r.names[word]; invariant == 0 && r.phrases[word].class == 0 {
				n.piece = true
				r.names[word] = n
			}
		}
		for begun := range beginnings(key) {
			n := r.names[begun]
			n.goes = true
			r.names[begun] = n
		}
	}
	graded, letters := 0, 0
	for i, invariant := range r.observation.GetInvariants() {
		key := r.keyOf(invariant.GetId())
		add(key, i+1)
		for word := range strings.SplitSeq(key, " ") {
			r.scored = r.scored || r.phrases[word].class&markWord != 0
		}
		if alias, ok := strings.CutPrefix(key, "i "); ok {
			add(alias, i+1)
		}
		for _, source := range invariant.GetProvenance() {
			add(r.keyOf(source), 0)
		}
		add(r.keyOf(invariant.GetAuthoritySource()), 0)
		for _, claim := range invariant.GetContraryClaims() {
			add(r.keyOf(claim.GetSource()), 0)
		}
		if v := invariant.GetValue().GetStringValue(); v == "C" || v == "P" || v == "I" {
			graded, letters = i+1, letters+1
		}
	}
	if r.mark = max(r.names["grade"].invariant, 0); r.mark == 0 && letters == 1 {
		r.mark = graded
		n := r.names["grade"]
		n.invariant = graded
		r.names["grade"] = n
	}
	r.decision = r.keyOf(r.observation.GetDecision())
}

// joinPhrases makes one token of each longest run of words that the word list or the observation has.
func (r *reading) joinPhrases(tokens []token) []token {
	out := tokens[:0]
	var buf [128]byte
	for i := 0; i < len(tokens); i++ {
		t, last := tokens[i], i
		key := buf[:0]
		for j := i; j < min(i+maxPhraseWords, len(tokens)) && tokens[j].word(); j++ {
			key = append(key, tokens[j].key...)
			p, n := r.phrases[string(key)], r.names[string(key)]
			if p.class != 0 || n.invariant > 0 || n.source {
				t.class, t.invariant, t.source, last = p.class, max(n.invariant, 0), n.source, j
			}
			if !p.goes && !n.goes {
				break
			}
			key = append(key, ' ')
		}
		if last > i {
			run := tokens[i : last+1]
			t.key, t.end, t.numeral = joinKeys(run), tokens[last].end, ""
			t.identifier = false
		}
		if t.source {
			r.mentioned[t.key] = true
		}
		if i = last; t.is(short) && i+1 < len(tokens) && tokens[i+1].mark == '.' {
			i++
		}
		out = append(out, t)
	}
	return out
}

// foldQuotations removes quotation marks, and makes one word of what stands between two.
func foldQuotations(tokens []token) []token {
	out := tokens[:0]
	var opener token
	open := -1 // where the open quotation begins in out
	for _, t := range tokens {
		switch {
		case !t.among(`"'’`):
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
	at := func(i int) token {
		if i < len(tokens) {
			return tokens[i]
		}
		return token{mark: '\n'}
	}
	named := false // the line has spoken of the fields, and of nobody else since
	for i := 0; i < len(tokens); i++ {
		t, second, third := tokens[i], at(i+1), at(i+2)
		switch {
		case t.mark == '<' && second.word() && third.mark == '>':
			out, i = append(out, second, token{mark: ':'}, token{mark: '{'}), i+2
			continue
		case t.mark == '<' && second.mark == '/' && third.word() && at(i+3).mark == '>':
			out, i = append(out, token{mark: '}'}, token{mark: ','}), i+3
			continue
		case t.mark == '[' && second.mark == ']':
			t, i = token{key: "none", class: r.phrases["none"].class, start: t.start, end: second.end}, i+1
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
		case named && t.is(note):
			t.class |= text
		case named && t.is(pronoun):
			t.class |= fields
		}
		out = append(out, t)
	}
	return out
}
