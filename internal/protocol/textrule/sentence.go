package textrule

import (
	"slices"
	"strings"
)

// A voice is how surely the text speaks for itself. A greater one is further from the writer's own.
type voice int

const (
	stressed  voice = iota // it concludes or corrects
	plain                  // nothing but filler comes before
	continued              // only a comma parts it from the writer's other words
	unsure                 // other words come before
	reported               // it repeats what a source or a rule says
	foreign                // the rest of the line is only imagined, or the rest of the bracket is another's
)

// A hedge is what the rest of a sentence does to a statement before it.
type hedge uint8

const (
	supposed hedge = 1 << iota // it makes it a condition or a question
	distant                    // it denies it, or gives it to somebody else
)

// findHedges returns, for each position in tokens, the hedges from there on.
func (r *reading) findHedges(tokens []token) []hedge {
	hedges := append(r.hedges[:0], make([]hedge, len(tokens)+1)...)
	for i := len(tokens) - 1; i >= 0; i-- {
		t, h := &tokens[i], hedges[i+1]
		switch {
		case t.among(".!;:{}") || t.is(because):
			h = 0
		case t.mark == '?' || t.is(conditional|imagine):
			h |= supposed
		case t.is(report|negation) && !t.is(no) || t.source || t.foreign() || t.mark == '→',
			t.mark == '(' && i+2 < len(tokens) && tokens[i+2].mark == ')' && !tokens[i+1].is(correction):
			h |= distant
		}
		hedges[i] = h
	}
	r.hedges = hedges
	return hedges
}

// A sentence is what the tokens so far mean for the next.
type sentence struct {
	voice    voice
	resumes  voice // what an unsure voice returns to at the next break
	open     bool  // a clause may begin here
	supposed bool
	negated  bool
	aside    bool // it may be about another time, case or speaker
}

func newSentence(v voice) sentence {
	return sentence{voice: v, resumes: continued, open: true, aside: v > plain}
}

// disowned reports whether what the sentence introduces is not the writer's own.
func (s *sentence) disowned() bool { return s.supposed || s.negated || s.voice >= reported }

// readSentences reads a line, and returns how its last sentence ends.
func (r *reading) readSentences(tokens []token) sentence {
	var hedges []hedge // Most lines have no clause, and so need none.
	present := classesOf(tokens)
	s, base, first := newSentence(plain), plain, true
	var brackets []sentence
	for i := 0; i < len(tokens); i++ {
		t := &tokens[i]
		if s.open || t.is(must) {
			if c, m := r.match(tokens, i, first, present); c != nil {
				if hedges == nil {
					hedges = r.findHedges(tokens)
				}
				r.apply(c, m, tokens, s, hedges[m.end])
				if slices.ContainsFunc(tokens[i:m.end], func(t token) bool { return t.among("{[") }) {
					brackets = append(brackets, s)
				}
				i, first = m.end-1, false
				continue
			}
		}
		switch {
		case t.word():
			begins, addressed := i == 0 || tokens[i-1].among(".!?"), i+1 < len(tokens) && tokens[i+1].key == "the"
			concludes := t.is(so) && i > 0 && tokens[i-1].mark == ','
			s.supposed = s.supposed && !concludes || begins && (t.is(should) || t.key == "to" && !addressed)
			first = first && (t.is(lead|stress) || t.numeral != "")
			if r.follow(&s, t); t.is(imagine) {
				s.voice, base = foreign, foreign
			}
		case t.among(".!?") && i+1 < len(tokens):
			s = newSentence(base)
		case t.among("{["):
			if s.pause(false); s.disowned() {
				s.voice = foreign
			}
			s.aside = s.aside || s.voice > plain
			brackets = append(brackets, s)
		case t.among("}]"):
			brackets = brackets[:max(0, len(brackets)-1)]
			if s.pause(false); t.mark == '}' {
				r.topic = 0
			}
		case t.mark == ',' && len(brackets) > 0:
			s = brackets[len(brackets)-1]
		case t.among(",;—|"):
			s.supposed = s.supposed || t.mark == ',' && i > 0 && tokens[i-1].is(negation) && !tokens[i-1].is(no)
			s.aside = s.aside && t.mark != ';'
			if s.negated = false; t.mark == ';' && s.voice == reported {
				s.voice, s.resumes = unsure, unsure
			}
			s.pause(t.among(",;"))
		case t.among(":()→#+.!?"):
			if t.mark == ':' && len(brackets) == 0 && s.disowned() {
				base = max(base, unsure)
			}
			s.pause(false)
			s.aside = s.aside || s.voice > plain
		default:
			s.voice, s.open = max(s.voice, unsure), false
		}
	}
	return s
}

// pause takes a break after which a clause may begin. Only a weak one continues the writer's words.
func (s *sentence) pause(weak bool) {
	s.open = true
	if s.voice == unsure && (weak || s.resumes < continued) {
		s.voice = s.resumes
	}
}

// follow takes a word that is not part of a clause.
func (r *reading) follow(s *sentence, t *token) {
	if t.subject() {
		r.antecedent = t
	}
	if t.key == r.decision && s.voice < reported && !s.negated {
		r.decisionAt, r.recoveredAt = t.start, r.turnedAt
	}
	switch {
	case t.is(correction):
		s.resumes = stressed
	case t.is(self):
		s.resumes = min(s.resumes, plain)
	case s.resumes == continued && s.open && !t.is(lead) && (t.is(frame) || strings.HasSuffix(t.key, "ing") || strings.HasSuffix(t.key, "ly")):
		s.resumes, s.aside = unsure, true
	}
	if t.is(but | correction) {
		r.turnedAt = t.start
	}
	if t.is(hedging | correction) {
		r.hedgedAt = t.start
	}
	s.aside = !t.is(so|but) && (s.aside || t.is(hedging) || t.source)
	s.supposed = s.supposed || t.is(conditional)
	s.negated = s.negated || t.is(negation)
	switch {
	case s.voice == foreign:
	case t.is(so):
		s.voice, s.open, s.negated = stressed, true, false
	case t.is(but):
		s.voice, s.open, s.negated = min(s.voice, unsure), true, false
	case t.is(report) || t.foreign():
		s.voice, s.open, r.topic = reported, false, 0
	case t.is(means) || s.open && t.is(stress|correction):
		if s.open = true; s.voice < reported {
			s.voice = stressed
		}
	case t.is(should|must) || t.key == "because" || t.key == "since":
		s.voice, s.open = max(s.voice, unsure), true
	case t.key == "and":
		s.aside = s.aside || !s.open
		s.pause(false)
	case !t.is(lead) && t.numeral == "":
		s.voice, s.open = max(s.voice, unsure), false
	}
}
