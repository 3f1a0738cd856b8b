package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// These keep a page within what a browser opens quickly. The page says wherever they cut.
const (
	maxItems     = 50_000
	maxTextBytes = 64 << 20 // shared equally among the items
	maxRows      = 2_000
)

// data is a report's items as the script reads them; its type definitions describe the members. Each distinct
// line, cell, tag and block is there once, and elsewhere stands for its position.
type data struct {
	Noun    string           `json:"noun"`
	Facets  []Facet          `json:"facets"`
	Scope   [][2]string      `json:"scope"`
	Tags    [][2]string      `json:"tags"`
	Lines   []string         `json:"lines"`
	Cells   []Cell           `json:"cells"`
	Blocks  []jsontext.Value `json:"blocks"`
	Items   []dataItem       `json:"items"`
	Omitted int              `json:"omitted"`

	tags          map[Tag]int
	cells         map[Cell]int
	lines, blocks map[string]int
}

type dataItem struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Note   string `json:"note"`
	Tone   Tone   `json:"tone"`
	Tags   []int  `json:"tags"`
	Blocks []int  `json:"blocks"`
}

type dataBlock struct {
	Block `json:",inline"`
	Lines []int `json:"lines,omitempty"`
	// Rows starts with the sheet's head.
	Rows [][]int `json:"rows,omitempty"`
}

// With < escaped, nothing in the data can end its element.
var encoding = json.JoinOptions(json.Deterministic(true), jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))

// newData takes at most limit items, and about textBytes of their texts.
func newData(items *Items, limit, textBytes int) (*data, error) {
	d := &data{Noun: items.Noun, Facets: items.Facets, tags: map[Tag]int{}, cells: map[Cell]int{}, lines: map[string]int{}, blocks: map[string]int{}}
	for _, tag := range items.Scope {
		d.Scope = append(d.Scope, [2]string{tag.Facet, tag.Value})
	}
	kept, total := worstFirst(items, limit)
	d.Omitted = total - len(kept)
	for _, item := range kept {
		shown := dataItem{ID: item.ID, Status: item.Status, Note: item.Note, Tone: item.Tone}
		for _, tag := range item.Tags {
			shown.Tags = append(shown.Tags, intern(d.tags, &d.Tags, tag, [2]string{tag.Facet, tag.Value}))
		}
		for _, b := range item.Detail() {
			encoded, err := d.block(b, textBytes/len(kept))
			if err != nil {
				return nil, err
			}
			shown.Blocks = append(shown.Blocks, intern(d.blocks, &d.Blocks, string(encoded), encoded))
		}
		d.Items = append(d.Items, shown)
	}
	return d, nil
}

// worstFirst returns at most limit items, by tone and otherwise in their order, and how many there are.
func worstFirst(items *Items, limit int) (kept []Item, total int) {
	var ranks [Grave][]Item
	for item := range items.All {
		if rank := Grave - max(item.Tone, Good); len(ranks[rank]) < limit {
			ranks[rank] = append(ranks[rank], item)
		}
		total++
	}
	return slices.Concat(ranks[:]...)[:min(total, limit)], total
}

func (d *data) block(b Block, textBytes int) (jsontext.Value, error) {
	if !b.Whole {
		b.Text = clip(b.Text, textBytes, b.Marks)
	}
	shown := dataBlock{Block: b}
	for line := range strings.Lines(b.Text) {
		shown.Lines = append(shown.Lines, intern(d.lines, &d.Lines, line, line))
	}
	if b.Sheet != nil {
		for _, row := range slices.Concat([][]Cell{b.Sheet.Head}, b.Sheet.Rows) {
			positions := make([]int, len(row))
			for i, c := range row {
				positions[i] = intern(d.cells, &d.Cells, c, c)
			}
			shown.Rows = append(shown.Rows, positions)
		}
	}
	return json.Marshal(shown, encoding)
}

func intern[K comparable, V any](positions map[K]int, list *[]V, key K, value V) int {
	position, known := positions[key]
	if !known {
		position = len(*list)
		positions[key], *list = position, append(*list, value)
	}
	return position
}

// clip keeps mostly the end of a long text, where an answer's conclusion usually is. It names any mark that it drops.
func clip(text string, limit int, marks []string) string {
	if len(text) <= limit {
		return text
	}
	head, tail := text[:limit/4], text[len(text)-limit*3/4:]
	gap := fmt.Sprintf("%d bytes are left out of this page", len(text)-len(head)-len(tail))
	for _, mark := range marks {
		if !strings.Contains(head, mark) && !strings.Contains(tail, mark) {
			gap += ", among them " + mark
		}
	}
	return strings.ToValidUTF8(head+"\n[… "+gap+" …]\n"+tail, "")
}
