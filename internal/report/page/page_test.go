package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func itemsOf(tones ...Tone) *Items {
	return &Items{Noun: "things", All: func(yield func(Item) bool) {
		for i, tone := range tones {
			yield(Item{ID: fmt.Sprint(i), Tone: tone, Detail: func() []Block { return []Block{{Text: "the same\nlines\n"}} }})
		}
	}}
}

func TestAListThatMustBeCutKeepsTheWorst(t *testing.T) {
	d, err := newData(itemsOf(Good, Unsure, Neutral, Bad, Grave, Bad), 4, 1<<10)
	if err != nil {
		t.Fatal(err)
	}
	var kept []string
	for _, item := range d.Items {
		kept = append(kept, item.ID)
	}
	if !slices.Equal(kept, []string{"4", "3", "5", "1"}) || d.Omitted != 2 || len(d.Blocks) != 1 || len(d.Lines) != 2 {
		t.Errorf("kept %v and left out %d, with %d blocks and %d lines", kept, d.Omitted, len(d.Blocks), len(d.Lines))
	}
}

func TestAPageSaysWhereItCuts(t *testing.T) {
	long := Sheet{Head: Texts("Name"), Rows: slices.Repeat([][]Cell{Texts("row")}, maxRows+1)}
	var out strings.Builder
	if err := Write(&out, &Report{Sections: []Section{{Sheets: []Sheet{long}}}, Items: itemsOf(make([]Tone, maxItems+1)...)}); err != nil {
		t.Fatal(err)
	}
	clipped := clip("first "+strings.Repeat("é", 500)+"plum"+strings.Repeat("é", 500)+" last", 101, []string{"plum", "last"})
	for _, want := range []string{"the first 2000 of 2001.", "lists 50000 of 50001 things", "first é", "1915 bytes are left out of this page, among them plum …]", "é last"} {
		if !strings.Contains(out.String()+clipped, want) {
			t.Errorf("it does not say %q", want)
		}
	}
	if !utf8.ValidString(clipped) {
		t.Errorf("%q is not UTF-8", clipped)
	}
}

func TestFilter(t *testing.T) {
	item := Item{ID: "Q-17", Tags: []Tag{{"verdict", "open"}, {"flag", "a"}, {"flag", "b"}}, Detail: func() []Block {
		return []Block{{Text: "An ÉCLAIR"}, {Sheet: &Sheet{Rows: [][]Cell{Texts("in a cell")}}}, {Text: "of another", Aside: true}}
	}}
	for _, c := range []struct {
		Filter
		want bool
	}{
		{Filter{}, true},
		{Filter{Where: []Tag{{"verdict", "malformed"}, {"verdict", "open"}, {"flag", "b"}}}, true},
		{Filter{Where: []Tag{{"verdict", "open"}, {"flag", "c"}}}, false},
		{Filter{Where: []Tag{{"flag", "open"}}}, false},
		{Filter{Search: " q-1 "}, true},
		{Filter{Search: "éclair"}, true},
		{Filter{Search: "a cell"}, true},
		{Filter{Search: "another"}, false},
	} {
		if c.Matches(item) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
