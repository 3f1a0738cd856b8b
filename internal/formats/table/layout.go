package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// A layout is the options, with places in a row for the names of columns. A place is -1 if there is none.
type layout struct {
	id                   []int
	grader, epoch, model int
	scores               []score
	authority            string
}

type score struct {
	name    string
	columns []column
}

// A column holds verdicts.
type column struct {
	// grader is empty unless the column is one grader's.
	grader           string
	place, rationale int
}

// wanted returns the names by which the header is found.
func (o *Options) wanted() []string {
	names := slices.Concat(o.Score, o.Graders, strings.Split(o.ID, ","), []string{o.GraderColumn})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// A finder looks up columns, and keeps its first failure.
type finder struct {
	columns []string
	err     error
}

// matches returns the places of the columns of that name, or failing that, of that name in another case.
func (f *finder) matches(name string) (places []int) {
	for _, same := range []func(string) string{strings.TrimSpace, fold} {
		for i, column := range f.columns {
			if same(column) == same(name) {
				places = append(places, i)
			}
		}
		if places != nil {
			break
		}
	}
	return places
}

func (f *finder) one(flag, name string) int {
	if name == "" {
		return -1
	}
	switch places := f.matches(name); len(places) {
	case 1:
		return places[0]
	case 0:
		f.err = cmp.Or(f.err, fmt.Errorf("--%s: there is no column %s; the columns are %s", flag, reason.Quote(name), list(f.columns)))
	default:
		f.err = cmp.Or(f.err, fmt.Errorf("--%s: %d columns are named %s; rename all but one", flag, len(places), reason.Quote(name)))
	}
	return -1
}

// several finds names between commas, unless the commas are part of one name.
func (f *finder) several(flag string, names ...string) (places []int) {
	if whole := strings.Join(names, ","); whole == "" {
		return nil
	} else if f.matches(whole) != nil {
		return []int{f.one(flag, whole)}
	} else if len(names) == 1 {
		names = strings.Split(whole, ",")
	}
	for _, name := range names {
		if place := f.one(flag, name); place >= 0 && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

func (o *Options) layout(columns []string) (*layout, error) {
	if len(o.Score)+len(o.Graders) == 0 {
		return nil, advice(columns)
	}
	f := &finder{columns: columns}
	l := &layout{
		id: f.several("id", o.ID), grader: f.one("grader-column", o.GraderColumn), epoch: f.one("epoch-column", o.EpochColumn),
		model: f.one("model-column", o.ModelColumn), authority: strings.TrimSpace(o.Authority),
	}
	named := o.Score
	if len(o.Graders) > 0 {
		shared := score{name: "verdict"}
		graders := f.several("graders", o.Graders...)
		if authority := f.one("authority", o.Authority); authority >= 0 {
			if l.authority = strings.TrimSpace(columns[authority]); !slices.Contains(graders, authority) {
				graders = append(graders, authority)
			}
		}
		if len(named) == 1 && !slices.ContainsFunc(f.matches(named[0]), func(place int) bool { return !slices.Contains(graders, place) }) {
			shared.name, named = named[0], nil
		}
		if f.err != nil {
			return nil, f.err
		}
		for _, place := range graders {
			shared.columns = append(shared.columns, column{strings.TrimSpace(columns[place]), place, -1})
		}
		l.scores = append(l.scores, shared)
	}
	places, rationales := f.several("score", named...), f.several("explanation", o.Explanation)
	if f.err != nil {
		return nil, f.err
	}
	for _, place := range places {
		l.scores = append(l.scores, score{strings.TrimSpace(columns[place]), []column{{"", place, -1}}})
	}
	return l, l.explain(rationales)
}

// explain gives each column of verdicts its rationale. A single one is the authority's, or else the first column's.
func (l *layout) explain(rationales []int) error {
	var all []*column
	for _, s := range l.scores {
		for i := range s.columns {
			all = append(all, &s.columns[i])
		}
	}
	if len(rationales) == 1 {
		all = all[max(slices.IndexFunc(all, func(c *column) bool { return c.grader != "" && c.grader == l.authority }), 0):]
	} else if len(rationales) > len(all) {
		return fmt.Errorf("--explanation: there are %d columns of verdicts; name one column, or one for each", len(all))
	}
	for i, place := range rationales {
		all[i].rationale = place
	}
	return nil
}

func list(columns []string) string {
	const most = 40
	var names []string
	for _, name := range columns[:min(len(columns), most)] {
		if !utf8.ValidString(name) {
			return "not in UTF-8; save the file as CSV in UTF-8"
		}
		names = append(names, reason.Quote(strings.TrimSpace(name)))
	}
	if len(columns) > most {
		names = append(names, fmt.Sprintf("and %d more", len(columns)-most))
	}
	return strings.Join(names, ", ")
}
