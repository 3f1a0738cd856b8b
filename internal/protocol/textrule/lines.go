package textrule

import "slices"

// Depths that no indentation gives.
const (
	headingDepth   = -2
	paragraphDepth = -1
	noBlock        = 1 << 30
)

// A layout is what the lines so far mean for the next.
type layout struct {
	block  int     // deeper lines belong to somebody else, or are only supposed
	fresh  bool    // the line that began the block is the last one that had a word
	label  *token  // the subject that the last line consisted of
	header []class // of each column's heading, in the table that is being read
}

func (r *reading) readLines(tokens []token) {
	l := layout{block: noBlock}
	var closing []token
	for len(tokens) > 0 {
		n := 1
		for n < len(tokens) && tokens[n].mark != '\n' {
			n++
		}
		indent, line := tokens[0].indent, tokens[1:n]
		tokens = tokens[n:]
		if r.isHeading(indent, line) {
			r.readGrade(closing)
			l, r.heading, closing = layout{block: noBlock}, line, nil
			continue
		}
		if hasWord(line) {
			closing = line
		}
		switch {
		case len(line) == 0 || len(line) == 1 && line[0].is(format):
			l.header, r.topic = nil, 0
			if l.block == paragraphDepth && !l.fresh {
				l.block = 0
			}
		case line[0].mark == '>' || depth(indent, line) > l.block && (l.fresh || indent > 0 || !line[0].is(final)):
			l.fresh = false
		default:
			r.antecedent, r.lineStart = nil, len(r.findings)
			r.readLine(&l, depth(indent, line), line)
		}
	}
	r.readGrade(closing)
}

// isHeading reports whether a line says whose rationale follows, as "ann:" or "--- tone / ann ---" does.
func (r *reading) isHeading(indent int, line []token) bool {
	if !r.isGraded() || !hasWord(line) {
		return false
	}
	ruled := len(line) > 3 && line[0].mark == '—' && line[1].mark == '—' && line[2].mark == '—'
	return ruled || depth(indent, line) <= 0 && only(line) != nil && only(line).source
}

func depth(indent int, line []token) int {
	switch first := &line[0]; {
	case first.mark == '#':
		return headingDepth
	case first.among("—+|{[") || first.numeral != "" && len(line) > 1 && line[1].among(".)"):
		return 2*indent + 1
	}
	return 2 * indent
}

func hasWord(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.word() })
}

// only returns the last word among tokens, if nothing but numbers and stress come before it.
func only(tokens []token) (word *token) {
	for i := range tokens {
		if t := &tokens[i]; t.word() {
			if word != nil && word.numeral == "" && (word.subject() || !word.is(stress|correction)) {
				return nil
			}
			word = t
		}
	}
	return word
}

func (r *reading) readLine(l *layout, depth int, line []token) {
	label, word, last := l.label, only(line), &line[len(line)-1]
	l.label, l.block = nil, noBlock
	if len(line) > 2 && line[0].mark == '—' && line[2].mark == ':' && !line[1].is(value|epistemicStatus) {
		r.topic = 0 // the next record of a YAML list
	}
	switch {
	case line[0].mark == '|' || hasMark(line, '|') && !hasMark(line, ':'):
		r.readRow(l, line)
	case word != nil && word.subject() && last.mark != '?':
		l.label, r.topic = word, word.invariant
	case label != nil && depth != headingDepth && r.readPair(label, line):
		if label.is(actions) {
			l.label = label
		}
	default:
		end := r.readSentences(line)
		if depth == 0 && last.among(".!?") || !end.disowned() && (end.voice <= plain || !r.isAttributed(line)) {
			return
		}
		if l.block, l.fresh = depth, true; depth == 0 && (last.mark == ':' || last.word() && !hasMark(line, ':')) {
			l.block = paragraphDepth
		}
	}
}

// isAttributed reports whether a line introduces something, or names a source.
func (r *reading) isAttributed(line []token) bool {
	return line[len(line)-1].mark == ':' || slices.ContainsFunc(line, func(t token) bool { return t.source || r.name(t.key).piece })
}

func hasMark(tokens []token, mark rune) bool {
	for i := range tokens {
		if tokens[i].mark == mark {
			return true
		}
	}
	return false
}

// readPair reads a label and what belongs to it as one line, if a clause begins that line.
func (r *reading) readPair(label *token, rest []token) bool {
	first := slices.IndexFunc(rest, func(t token) bool { return t.word() })
	if first < 0 {
		return false
	}
	pair := append([]token{*label, {mark: ':'}}, rest[first:]...)
	c, _ := r.match(pair, 0, true, classesOf(pair))
	if c != nil {
		r.readSentences(pair)
	}
	return c != nil
}

// readRow reads a row of a table. The first is its header, unless it is about a subject.
func (r *reading) readRow(l *layout, line []token) {
	var cells [][]token
	from := 0
	for i := range len(line) + 1 {
		if i == len(line) || line[i].mark == '|' {
			if i > 0 && from < len(line) {
				cells = append(cells, line[from:i])
			}
			from = i + 1
		}
	}
	if len(cells) < 2 {
		return
	}
	subject := only(cells[0])
	switch about := subject != nil && subject.subject(); {
	case l.header == nil && !about:
		l.header = make([]class, len(cells))
		for i, cell := range cells {
			if word := only(cell); word != nil {
				l.header[i] = word.class
			}
		}
	case l.header == nil && len(cells) == 2:
		r.readPair(subject, cells[1])
	case about:
		for i := 1; i < min(len(cells), len(l.header)) && l.header[i]&report == 0; i++ {
			if l.header[i]&column != 0 {
				r.readPair(subject, cells[i])
			}
		}
	}
}

// readGrade holds a closing "GRADE: C" against the invariant that it is about.
func (r *reading) readGrade(line []token) {
	n := len(line)
	for n > 0 && !line[n-1].word() {
		n--
	}
	if r.mark == 0 || n < 3 || line[n-3].key != "grade" || line[n-2].mark != ':' {
		return
	}
	if slices.ContainsFunc(r.heading, func(t token) bool { return t.word() && t.invariant != r.mark && !r.members(r.mark)[t.key] }) {
		return
	}
	if n == 3 || line[n-4].among(".!#—") || line[n-4].is(stress|so) {
		subject := token{invariant: r.mark, class: markWord}
		r.hear(statement{effect: "sets", subject: &subject, value: &line[n-1], firm: true, start: line[n-3].start, end: line[n-1].end}, true)
	}
}
