package v1

import (
	"slices"
	"strings"
)

const (
	nameTokens    = 16  // the longest run of tokens that can name an invariant
	keyTokens     = 4   // the longest quotation that can be a key
	headingTokens = 8   // how much of a table's heading is repeated for each cell
	headingBytes  = 512 // the longest token of such a heading
)

// A name is a way to refer to an invariant. One that two invariants share refers to neither.
type name struct {
	invariant int32
	symbol    symbol // symName, symAlias, or symNone if shared
}

// nameLengths bounds the length of the names that begin with the same two bytes as a given key.
type nameLengths [512]uint16

func (l *nameLengths) of(first, second byte) *uint16 { return &l[(int(first)*29+int(second))%len(l)] }

func (r *reading) collectNames(lengths *nameLengths) {
	add := func(k string, n name) {
		old, taken := r.names[k]
		switch {
		case k == "" || r.reserved[k] || old.symbol == symName && n.symbol == symAlias:
			return
		case taken:
			n.symbol = symNone
		}
		r.names[k] = n
		longest := lengths.of(k[0], at(k, 1))
		*longest = max(*longest, uint16(len(k))) //nolint:gosec // an identifier has at most 512 bytes
	}
	var buf [16]string
	aliases := buf[:0]
	for i, invariant := range r.observation.GetInvariants() {
		r.tokens = r.scan(r.grammar, invariant.GetId(), r.tokens[:0])
		k, alias := joinKeys(r.tokens), ""
		add(k, name{int32(i), symName}) //nolint:gosec // at most 1,024
		if len(r.tokens) == 1 {
			if prefix, _, ok := strings.Cut(r.tokens[0].text, "_"); ok && r.prefixes[prefix] {
				alias = k[len(prefix):]
			}
		}
		aliases = append(aliases, alias)
	}
	for i, alias := range aliases {
		add(alias, name{int32(i), symAlias}) //nolint:gosec // at most 1,024
	}
}

// markNames replaces each longest run of tokens that names an invariant with one token.
func (r *reading) markNames(tokens []token, lengths *nameLengths) []token {
	out := tokens[:0]
	var buf [64]byte
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.word {
			k, last := buf[:0], i
			for j := i; j < min(i+nameTokens, len(tokens)) && tokens[j].symbol != symNewline; j++ {
				if k = appendKey(k, tokens[j].text); len(k) > 1 && len(k) > int(*lengths.of(k[0], k[1])) {
					break
				}
				n := r.names[string(k)]
				if n.symbol == symNone || !tokens[j].word || n.symbol == symAlias && j == i && r.states[string(k)] {
					continue
				}
				t.text, t.symbol, t.invariant, t.end, last = string(k), n.symbol, n.invariant, tokens[j].end, j
			}
			i = last
		}
		out = append(out, t)
	}
	return out
}

// foldQuotes removes quotation marks. A quoted word or key stays; any other quotation becomes one token.
func foldQuotes(tokens []token) []token {
	out := tokens[:0]
	var opener, previous token
	open := -1 // where the open quotation begins in out
	for i, t := range tokens {
		switch {
		case t.symbol != symQuoteMark:
			out = append(out, t)
		case open < 0 && (!previous.word || previous.end != t.start):
			opener, open = t, len(out)
		case open >= 0 && t.text == opener.text:
			inside := out[open:]
			switch {
			case len(inside) == 1:
				inside[0].quoted = true
				if inside[0].symbol == symWord || inside[0].symbol == symParticiple {
					inside[0].symbol = symIdentifier
				}
			case len(inside) <= keyTokens && tokens[i+1].symbol == symColon:
			case open == 1 && i == len(tokens)-2: // the whole text, so nobody else's
			default:
				out = append(out[:open], token{text: joinKeys(inside), start: opener.start, end: t.end, symbol: symQuote, word: true})
			}
			open = -1
		}
		previous = t
	}
	return out
}

// flattenTables rewrites each cell in the body of a table as "row column: cell |".
func flattenTables(tokens []token) []token {
	if !slices.ContainsFunc(tokens, func(t token) bool { return t.symbol == symBar }) {
		return tokens
	}
	out := append(make([]token, 0, 2*len(tokens)), tokens[0])
	var previous, headings [][]token
	previousAt := 0
	for rest := tokens[1:]; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(t token) bool { return t.symbol == symNewline })
		line, newline := rest[:n], rest[n]
		row := cells(line)
		switch {
		case row == nil:
			headings, previous = nil, nil
			out = append(out, rest[:n+1]...)
		case headings != nil:
			for i, cell := range row[:min(len(row), len(headings))] {
				if len(cell) == 0 {
					continue
				}
				if i > 0 {
					out = append(out, heading(row[0])...)
				}
				for _, t := range heading(headings[i]) {
					t.start, t.end = cell[0].start, cell[0].end
					out = append(out, t)
				}
				out = append(out, token{text: ":", symbol: symColon})
				out = append(append(out, cell...), token{text: "|", symbol: symBar})
			}
			out = append(out, newline)
		case previous != nil && !slices.ContainsFunc(line, func(t token) bool { return t.word }):
			headings, out = previous, out[:previousAt]
		default:
			previous, previousAt = row, len(out)
			out = append(out, rest[:n+1]...)
		}
		rest = rest[n+1:]
	}
	return out
}

// heading returns what is repeated of a cell, which is bounded so that a table's size stays linear.
func heading(cell []token) []token {
	cell = cell[:min(len(cell), headingTokens)]
	if slices.ContainsFunc(cell, func(t token) bool { return len(t.text) > headingBytes }) {
		return nil
	}
	return cell
}

// cells splits a line at its bars, and returns nil if it has none.
func cells(line []token) [][]token {
	var row [][]token
	from := 0
	for i, t := range line {
		if t.symbol == symBar {
			if i > 0 {
				row = append(row, line[from:i])
			}
			from = i + 1
		}
	}
	if from == 0 {
		return nil
	}
	return append(row, line[from:])
}
