package page

import (
	"net/url"
	"strconv"
)

// A Link names a view of its report, as the part of the address after the # does. An empty one leads nowhere.
type Link string

// Where leads to the items that have these tags, given as facets that alternate with values. It reads them as
// a Filter does.
func Where(pairs ...string) Link { return Link("view=items").And(pairs...) }

// ToItem leads to one item, among all.
func ToItem(id string) Link { return Where("item", id) }

// ToReport leads to the summary of the report at a position among those of a page.
func ToReport(position int) Link { return Link("report=" + strconv.Itoa(position)) }

// And narrows a link, unless that leads nowhere.
func (l Link) And(pairs ...string) Link {
	for i := 0; l != "" && i < len(pairs); i += 2 {
		l += Link("&" + pairs[i] + "=" + url.QueryEscape(pairs[i+1]))
	}
	return l
}

// From makes a link of the report at a position usable in any other of the page.
func (l Link) From(position int) Link {
	if l == "" || position == 0 {
		return l
	}
	return ToReport(position) + "&" + l
}
