package page

import (
	"slices"
	"strings"
)

// A Filter selects items exactly as the page's script does, so that an export can hold what a view lists.
type Filter struct {
	// Where wants, of each facet that it names, one of the values that it gives.
	Where []Tag
	// Search must occur, in any letter case, within one line of the item or its detail.
	Search string
}

// IsZero reports whether the filter selects everything.
func (f Filter) IsZero() bool { return len(f.Where) == 0 && strings.TrimSpace(f.Search) == "" }

// Matches reports whether the filter selects an item.
func (f Filter) Matches(item Item) bool {
	for _, wanted := range f.Where {
		if !slices.ContainsFunc(item.Tags, func(t Tag) bool { return t.Facet == wanted.Facet && slices.Contains(f.Where, t) }) {
			return false
		}
	}
	needle := strings.ToLower(strings.TrimSpace(f.Search))
	holds := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), needle) })
	}
	return holds(item.ID, item.Status, item.Note) || slices.ContainsFunc(item.Detail(), func(b Block) bool {
		return !b.Aside && (holds(b.Note, b.Text) || b.Sheet != nil && slices.ContainsFunc(b.Sheet.Rows, func(row []Cell) bool {
			return slices.ContainsFunc(row, func(c Cell) bool { return holds(c.Text, c.Note) })
		}))
	})
}
