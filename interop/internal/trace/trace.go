package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/fault"
)

// document is a text with requirements: a page of the protocol, or a source that it implements.
type document struct {
	// Title and Copy are set for a source. Copy is its file's name among the outside test data.
	Title, Copy  string
	Requirements []*requirement

	page string
}

// requirement is one row of the table. One that a page of the protocol states takes its Says and
// Keywords from there.
type requirement struct {
	ID   string
	Says string
	// Keywords has each "must" and "should" of the source that this row accounts for, in order.
	Keywords []string
	// Via has the ids of other requirements that meet this one.
	Via []string
	// Tests has what covers it off the wire, each a file or a file and a Go test, as "path TestName".
	Tests []string
	// Untestable says why no test can.
	Untestable string
	// Unmet says why evidex does not meet it, or all of it. Only a source's requirement can be.
	Unmet string

	cases, faults []string
}

type table struct {
	documents []*document
	byID      map[string]*requirement
	cases     []catalog.Case
	faults    []fault.Fault
	problems  []error
}

var (
	requirementLine = regexp.MustCompile(`^\s*- \*\*([A-Z]+-\d+)\*\* (.*)`)
	keyword         = regexp.MustCompile(`\b(MUST|SHOULD)( NOT)?\b`)
)

// read gathers the requirements in the project, and what covers each.
func read(root fs.FS, cases []catalog.Case, faults []fault.Fault) (*table, error) {
	t := &table{byID: map[string]*requirement{}, cases: cases, faults: faults}
	annexes, _ := fs.Glob(root, "docs/protocol/*.md") // The patterns are well formed.
	entries, _ := fs.Glob(root, "interop/trace/*.yaml")
	for _, path := range slices.Concat([]string{"docs/protocol.md"}, annexes, entries) {
		data, err := fs.ReadFile(root, path)
		if err != nil {
			return nil, err
		}
		if strings.HasSuffix(path, ".md") {
			t.addPage(path, string(data))
		} else if err := t.addEntries(path, data); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	for _, k := range cases {
		for _, id := range k.Requires {
			r := t.find(id, "the case "+k.Name)
			r.cases = append(r.cases, k.Name)
		}
	}
	for _, f := range faults {
		for _, id := range f.Breaks {
			r := t.find(id, "the fault "+f.Name)
			r.faults = append(r.faults, f.Name)
		}
	}
	for _, d := range t.documents {
		for _, r := range d.Requirements {
			t.check(root, r)
		}
	}
	return t, nil
}

func (t *table) gap(format string, args ...any) {
	t.problems = append(t.problems, fmt.Errorf(format, args...))
}

// gaps returns all that is not accounted for.
func (t *table) gaps() error { return errors.Join(t.problems...) }

func (t *table) find(id, citer string) *requirement {
	if r := t.byID[id]; r != nil {
		return r
	}
	t.gap("%s cites %s, which no document has", citer, id)
	return &requirement{}
}

func (t *table) add(d *document) {
	t.documents = append(t.documents, d)
	for _, r := range d.Requirements {
		if t.byID[r.ID] != nil {
			t.gap("two requirements have the id %s", r.ID)
		}
		t.byID[r.ID] = r
	}
}

func (t *table) addPage(path, text string) {
	d := &document{page: path}
	for i, line := range strings.Split(text, "\n") {
		if match := requirementLine.FindStringSubmatch(line); match != nil {
			d.Requirements = append(d.Requirements, &requirement{ID: match[1], Says: strings.TrimSpace(match[2]), Keywords: keyword.FindAllString(line, -1)})
		} else if keyword.MatchString(line) && !strings.Contains(line, "RFC 2119") {
			t.gap("%s:%d: a requirement needs an id, and one line, as in \"- **ABC-1** ...\"", path, i+1)
		}
	}
	t.add(d)
}

// addEntries reads a source's requirements or, from a file with no title, what covers the protocol's.
func (t *table) addEntries(path string, data []byte) error {
	d := &document{}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(d); err != nil {
		return err
	}
	if d.Title != "" {
		t.add(d)
		return nil
	}
	for _, entry := range d.Requirements {
		r := t.find(entry.ID, path)
		r.Via, r.Tests, r.Untestable = append(r.Via, entry.Via...), append(r.Tests, entry.Tests...), r.Untestable+entry.Untestable
	}
	return nil
}

// tested reports whether the requirement has cases or tests of its own.
func (r *requirement) tested() bool { return len(r.cases)+len(r.Tests) > 0 }

func (r *requirement) must() bool {
	return slices.ContainsFunc(r.Keywords, func(k string) bool { return strings.HasPrefix(strings.ToUpper(k), "MUST") })
}

func (t *table) check(root fs.FS, r *requirement) {
	switch {
	case !r.tested() && len(r.Via) == 0 && r.Untestable+r.Unmet == "":
		t.gap("%s has no case, no test and no reason why it can have none", r.ID)
	case r.must() && len(r.cases) > 0 && len(r.faults) == 0:
		t.gap("%s has cases, and no fault shows that they can fail", r.ID)
	}
	for _, id := range r.Via {
		if other := t.find(id, r.ID); other.ID != "" && !other.tested() {
			t.gap("%s relies on %s, which has no case or test of its own", r.ID, id)
		}
	}
	for _, test := range r.Tests {
		path, name, named := strings.Cut(test, " ")
		if data, err := fs.ReadFile(root, path); err != nil || named && !bytes.Contains(data, []byte("\nfunc "+name+"(")) {
			t.gap("%s names the test %q, which does not exist", r.ID, test)
		}
	}
}
