// Package page writes reports as one HTML file that loads nothing. It knows no kind of run: only a summary
// in words, sheets of cells, and items that a reader can filter. Every string in the model is shown as text.
package page

import (
	"iter"
	"slices"
)

// A Report is one run or one comparison.
type Report struct {
	// Kind says what it is about, such as "graded run".
	Kind, Title string
	// Findings say what matters, and come first.
	Findings []Finding
	Sections []Section
	Facts    []Fact
	// Items is nil if the reader has only figures.
	Items *Items
	Terms []Term
}

// A Tone says how something bears on the system. A list has the highest first.
type Tone int

// The tones. Unsure is for what is missing or undetermined, which must never look like Good.
const (
	Neutral Tone = iota
	Good
	Unsure
	Bad
	// Grave looks like Bad, and is listed before it.
	Grave
)

func (t Tone) String() string { return [...]string{"neutral", "good", "unsure", "bad", "bad"}[t] }

// A Finding is one line of the summary.
type Finding struct {
	Tone Tone
	// Topic is a word or two.
	Topic, Text string
	// Leads go to the items behind it.
	Leads []Cell
}

// A Fact is something that the run declares.
type Fact struct{ Name, Value string }

// A Term is a word that the page uses, with its plain meaning.
type Term struct{ Name, Meaning string }

// A Section is a heading with what stands under it. One with no rows is left out.
type Section struct {
	Title, Note string
	Charts      []Chart
	Sheets      []Sheet
	// Choice, if set, shows one sheet at a time. It is the name under which the address holds the sheet's Name.
	Choice string
}

// A Sheet is a table, in which the first cell of a row heads it.
type Sheet struct {
	Name string
	// Title is needed if the sheet is Folded, or one of a choice.
	Title string
	Note  string
	Head  []Cell
	Rows  [][]Cell
	// Total is the length of the list, if Rows holds only its start.
	Total  int
	Folded bool
	// Grid is set if the cells are shaded figures.
	Grid bool
}

// Add appends a row.
func (s *Sheet) Add(cells ...Cell) { s.Rows = append(s.Rows, cells) }

// A Cell is a short text, which may lead somewhere.
type Cell struct {
	Text string `json:"text"`
	// Note stands under the text, and Hint shows on pointing at it.
	Note string `json:"note,omitzero"`
	Hint string `json:"-"`
	Link Link   `json:"link,omitzero"`
	Tone Tone   `json:"tone,omitzero"`
	// Shade, from 1 to MaxShade, grows with the share of known faults. Hatched marks a figure that is not settled.
	Shade   int  `json:"-"`
	Hatched bool `json:"-"`
	// Figure keeps the text on one line.
	Figure bool `json:"-"`
	Bar    *Bar `json:"-"`
}

// MaxShade is the strongest shade.
const MaxShade = 6

// Texts returns cells that hold only text.
func Texts(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// A Bar places an estimate on an axis from 0 to 1.
type Bar struct {
	// Lower and Upper are the interval around Value or, if Ranged, the range that stands in place of both.
	Value, Lower, Upper float64
	Ranged              bool
	// Centred marks the middle of the axis, for a difference.
	Centred bool
}

// A Chart is a rate at evenly spaced steps.
type Chart struct {
	Title, Note string
	Points      []Point
}

// A Point is one step of a chart. If its Bar is Ranged, the line passes through Value all the same, dashed.
type Point struct {
	Step string
	Bar
}

// Items are the things that the figures count, such as samples.
type Items struct {
	// Noun is what they are called, in the plural.
	Noun   string
	Facets []Facet
	// All may be ranged over more than once.
	All iter.Seq[Item]
	// Scope selects these items among those of all the runs that a command exports.
	Scope []Tag
}

// A Facet is a property by which items are filtered.
type Facet struct {
	// Name is as the address and the command line have it.
	Name  string `json:"name"`
	Title string `json:"title"`
	// Labels spells those values that are not shown as they are.
	Labels map[string]string `json:"labels"`
	// Quiet leaves its values out of an item's detail.
	Quiet bool `json:"quiet,omitzero"`
}

// A Tag is one value of a facet. An item may have several of one facet.
type Tag struct{ Facet, Value string }

// An Item is one line of the list.
type Item struct {
	// ID is unique among its Items.
	ID string
	// Status is a word or two beside the id, and Note a line under it.
	Status, Note string
	Tone         Tone
	Tags         []Tag
	// Detail is called only if the item is shown or searched.
	Detail func() []Block
}

// Tag adds those values of a facet that are not empty.
func (i *Item) Tag(facet string, values ...string) {
	for _, value := range values {
		if tag := (Tag{facet, value}); value != "" && !slices.Contains(i.Tags, tag) {
			i.Tags = append(i.Tags, tag)
		}
	}
}

// A Block is one part of an item's detail. All its members are optional.
type Block struct {
	Title string `json:"title,omitzero"`
	// Note is a sentence, in the block's Tone.
	Note  string `json:"note,omitzero"`
	Tone  Tone   `json:"tone,omitzero"`
	Sheet *Sheet `json:"-"`
	// Text keeps its lines. Wherever one of Marks occurs in it, it is highlighted.
	Text  string   `json:"-"`
	Marks []string `json:"marks,omitzero"`
	// Whole keeps a long Text from being shortened. It is for those that share most of their lines.
	Whole  bool `json:"-"`
	Folded bool `json:"folded,omitzero"`
	// Aside keeps a search out of a block that is about other items, or about what should have been.
	Aside bool `json:"aside,omitzero"`
}
