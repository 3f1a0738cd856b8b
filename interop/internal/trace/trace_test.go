package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/fault"
	"github.com/evidex-protocol/evidex/interop/internal/generate"
)

func project(t *testing.T) *table {
	t.Helper()
	c, err := generate.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	table, err := read(os.DirFS(testenv.Root(t)), c.Cases, fault.All())
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestTheProjectHasNoGap(t *testing.T) {
	if err := project(t).gaps(); err != nil {
		t.Fatal(err)
	}
}

func TestEveryKeywordOfTheSourcesHasARow(t *testing.T) {
	anyCase := regexp.MustCompile(`(?i)` + keyword.String())
	for _, d := range project(t).documents {
		if d.Title == "" {
			continue
		}
		t.Run(d.Copy, func(t *testing.T) {
			text, err := os.ReadFile(testenv.Outside(t, "..", "specs", d.Copy))
			if err != nil {
				t.Fatal(err)
			}
			// The licence notice of a draft is no requirement.
			body := strings.Replace(string(text), "must include Revised BSD License", "", 1)
			var claimed []string
			for _, r := range d.Requirements {
				claimed = append(claimed, r.Keywords...)
			}
			if diff := cmp.Diff(anyCase.FindAllString(body, -1), claimed); diff != "" {
				t.Errorf("-source +rows:\n%s", diff)
			}
		})
	}
}

func TestEachKindOfGapIsFound(t *testing.T) {
	const covered = "- **A-1** It MUST work.\n"
	cases := []catalog.Case{{Name: "k", Requires: []string{"A-1"}}}
	faults := []fault.Fault{{Name: "f", Breaks: []string{"A-1"}}}
	for _, c := range []struct {
		page, entries string
		faults        []fault.Fault
		want          string
	}{
		{covered, "", faults, ""},
		{covered, "", nil, "A-1 has cases, and no fault"},
		{"", "", nil, "the case k cites A-1"},
		{covered + covered, "", faults, "two requirements have the id A-1"},
		{covered + "It MUST be quick.", "", faults, "protocol.md:2: a requirement needs an id"},
		{covered + "- **A-2** It SHOULD be quick.", "", faults, "A-2 has no case"},
		{covered + "- **A-2** It SHOULD be quick.", "{id: A-2, untestable: It is a wish.}", faults, ""},
		{covered + "- **A-2** It SHOULD be quick.", "{id: A-2, via: [A-2]}", faults, "A-2 relies on A-2"},
		{covered, "{id: A-1, tests: [a_test.go TestA]}", faults, ""},
		{covered, "{id: A-1, tests: [a_test.go Test]}", faults, "does not exist"},
		{covered, "{id: B-1, via: [A-1]}", faults, "cites B-1"},
	} {
		table, err := read(fstest.MapFS{
			"docs/protocol.md":     {Data: []byte(c.page)},
			"interop/trace/a.yaml": {Data: []byte("requirements: [" + c.entries + "]")},
			"a_test.go":            {Data: []byte("package a\nfunc TestA(")},
		}, cases, c.faults)
		if err != nil {
			t.Fatal(err)
		}
		if err := table.gaps(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q with %q: got %v, want %q", c.page, c.entries, err, c.want)
		}
	}
}
