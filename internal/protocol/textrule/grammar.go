package textrule

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Data is the rule's word list, a generated copy of proto/evidex/v1/text_rule.json.
//
//go:embed text_rule.json
var Data string

var embedded = sync.OnceValue(func() *Grammar {
	g, err := Load([]byte(Data))
	if err != nil {
		panic(err) // No input can cause this, and every test would show it.
	}
	return g
})

// A Grammar is version 2 with a given word list. Only the proof that the conformance cases decide
// every part of the list has a use for another list than Data.
type Grammar struct {
	folds     []foldRange
	foldASCII [utf8.RuneSelf]rune
	phrases   map[string]phrase
	clauses   []clause
	openers   string // the marks that a clause can begin with
	index     index
	pool      sync.Pool // of *buffers
}

// A class is a set of word classes.
type class uint64

// The classes that the steps of the rule name. A word list may have more, for its clauses.
const (
	lead class = 1 << iota
	stress
	correction
	self
	so
	means
	but
	must
	should
	conditional
	imagine
	frame
	aside
	report
	negation
	short
	format
	because
	tail
	decision
	verdict
	contradiction
	insufficiency
	actions
	scenario
	value
	epistemicStatus
	authority
	provenance
	fieldWord
	column
	markWord
	yes
	no
	status
	conflict
	unit
	goWord
	stopWord
	exact
	vague
	fields
	text
	note
	mine
	pronoun
	final
	level

	subjects = decision | verdict | contradiction | insufficiency | actions | scenario
	hedging  = negation | but | conditional | imagine | report | aside
	parts    = value | epistemicStatus | authority | provenance
)

const classNames = `lead stress correction self so means but must should if imagine frame aside report not short format because tail
	decision verdict contradiction_detected insufficient_evidence authorized_actions scenario_id
	value epistemic_status authority_source provenance field column mark true false status conflict unit
	go stop exact vague fields text note this it final level`

// A phrase is what a key stands for. One that only begins longer keys has no class.
type phrase struct {
	class class
	goes  bool // a longer key begins with it
}

type foldRange struct {
	first, last rune
	to          []rune
}

// Load reads a word list.
func Load(data []byte) (*Grammar, error) {
	var file struct {
		Fold, Words map[string]string
		Clauses     [][4]string
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	g := &Grammar{phrases: make(map[string]phrase, 1024)}
	if err := g.loadFolds(file.Fold); err != nil {
		return nil, err
	}
	names := strings.Fields(classNames)
	classOf := func(name string) class {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		return 1 << slices.Index(names, name)
	}
	for name, members := range file.Words {
		c := classOf(name)
		for key := range strings.SplitSeq(members, ", ") {
			g.phrases[key] = phrase{g.phrases[key].class | c, g.phrases[key].goes}
			for begun := range beginnings(key) {
				g.phrases[begun] = phrase{g.phrases[begun].class, true}
			}
		}
	}
	for _, row := range file.Clauses {
		c, err := parseClause(row, classOf)
		if err != nil {
			return nil, err
		}
		g.clauses = append(g.clauses, c)
		for _, it := range c.items {
			if g.openers += it.marks; it.least > 0 && it.kinds&kindLine == 0 {
				break
			}
		}
	}
	if len(names) > 64 || len(g.clauses) > 64 {
		return nil, fmt.Errorf("the word list has %d classes and %d clauses, and at most 64 of each fit", len(names), len(g.clauses))
	}
	g.index = newIndex(g.clauses)
	return g, nil
}

func (g *Grammar) loadFolds(folds map[string]string) error {
	for to, ranges := range folds {
		for span := range strings.FieldsSeq(ranges) {
			var ends []rune
			for end := range strings.SplitSeq(span, "-") {
				n, err := strconv.ParseInt(end, 16, 32)
				if err != nil {
					return err
				}
				ends = append(ends, rune(n))
			}
			g.folds = append(g.folds, foldRange{ends[0], ends[len(ends)-1], []rune(to)})
		}
	}
	for c := range g.foldASCII {
		g.foldASCII[c] = g.fold(rune(c))
	}
	return nil
}

// beginnings yields each run of whole words that key begins with, other than key itself.
func beginnings(key string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for i := range len(key) {
			if key[i] == ' ' && !yield(key[:i]) {
				return
			}
		}
	}
}
