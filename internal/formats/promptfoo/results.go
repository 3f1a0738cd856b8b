package promptfoo

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/formats/logfile"
	"github.com/evidex-protocol/evidex/internal/formats/results"
)

// ReadResults returns a run for each column of a results file, which is a prompt under a provider.
func ReadResults(file *logfile.File, spool *results.Spool) ([]*results.Run, error) {
	e := &eval{spool: spool, byKey: map[columnKey]*column{}, testOf: map[testKey]*test{}}
	sum, err := file.Read(func(r io.Reader) error {
		if file.Format == logfile.PromptfooDocument {
			return e.document(logfile.NewDocument(r))
		}
		return logfile.Rows(r, func(data []byte) (r *row, err error) {
			r = new(row)
			return r, logfile.Unmarshal(data, r)
		}, func(_ int, r *row) error { return e.add(r) })
	})
	if err != nil {
		return nil, err
	} else if len(e.columns) == 0 {
		return nil, results.ErrNoSamples
	}
	repeats, _ := results.NumberIn(e.runtime.Repeat)
	places, epochs := arrange(e.tests, uint32(min(max(repeats, 0), 1<<20)))
	var runs []*results.Run
	for _, c := range e.ordered() {
		run := &results.Run{Files: []string{file.Name}, System: c.system(), Plan: e.plan(c, places, epochs, sum)}
		run.Samples = results.Adjusted(c.Samples(), func(s *results.Sample) { c.place(s, places) })
		runs = append(runs, run)
	}
	runs[0].Warnings = e.warnings(file.Name)
	if file.Format == logfile.PromptfooLines {
		runs[0].Warnings = append(runs[0].Warnings, file.Name+": promptfoo's JSON Lines state no totals, so a test that an interrupted run never reached does not show as missing; give its JSON output if you have it")
	}
	return runs, nil
}

// eval is the state of reading one file.
type eval struct {
	spool   *results.Spool
	columns []*column
	byKey   map[columnKey]*column
	tests   []*test
	testOf  map[testKey]*test

	heads   []head
	stats   *stats
	runtime struct {
		Repeat jsontext.Value `json:"repeat"`
	}
	metadata struct {
		Version string `json:"promptfooVersion"`
	}
	description string
}

// A columnKey has an index, or in version 2 the provider and the prompt.
type columnKey struct {
	index            int
	provider, prompt string
}

type column struct {
	*results.Builder
	index    int // -1 if it is not known
	provider provider
	prompt   string
	head     *head
	// rows has the repeat of each row. Until all are read, a sample's id is its place here.
	rows    []repeat
	has     map[repeat]bool
	repeats map[*test]int
	// weights has how promptfoo weighs the rows of each named score.
	weights map[string]weight
}

// A row adds its value, times above, to a named score's sum, and below to what that is divided by.
type weight struct {
	above, below float64
	varies       bool
}

func (e *eval) document(s *logfile.Stream) error {
	err := summary(s, func(name string) error {
		switch name {
		case "results":
			return s.Elements(func() error {
				var r row
				if err := s.Decode(&r); err != nil {
					return err
				}
				if err := e.add(&r); err != nil {
					return fmt.Errorf("line %d: %w", s.Line(), err)
				}
				return nil
			})
		case "prompts":
			return s.Decode(&e.heads)
		case "table":
			return decodeAt(s, &e.heads, "head", "prompts")
		case "stats":
			return s.Decode(&e.stats)
		case "config":
			return decodeAt(s, &e.description, "description")
		case "metadata":
			return s.Decode(&e.metadata)
		case "runtimeOptions":
			return s.Decode(&e.runtime)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.End()
}

func decodeAt(s *logfile.Stream, v any, path ...string) error {
	if len(path) == 0 {
		return s.Decode(v)
	}
	return s.Members(func(name string) error {
		if name != path[0] {
			return nil
		}
		return decodeAt(s, v, path[1:]...)
	})
}

func (e *eval) column(r *row) (*column, error) {
	key := columnKey{-1, r.Provider.name(), r.Prompt.name()}
	if r.PromptIdx != nil {
		key = columnKey{index: *r.PromptIdx}
	}
	if e.byKey[key] == nil {
		if len(e.columns) == results.MaxRuns {
			return nil, results.ErrTooManyRuns
		}
		e.byKey[key] = &column{
			Builder: e.spool.NewBuilder(), index: key.index, provider: r.Provider, prompt: r.Prompt.name(),
			has: map[repeat]bool{}, repeats: map[*test]int{}, weights: map[string]weight{},
		}
		e.columns = append(e.columns, e.byKey[key])
	}
	return e.byKey[key], nil
}

func (e *eval) add(r *row) error {
	c, err := e.column(r)
	if err != nil {
		return err
	}
	key := keyOf(r)
	t := e.testOf[key]
	if t == nil {
		t = &test{description: key.description, input: key.input, indexes: map[int]bool{}, named: map[string]bool{}}
		each(r.TestCase.Assert, func(a *assertion) { t.named[namedPrefix+a.Metric] = true })
		e.testOf[key], e.tests = t, append(e.tests, t)
	}
	at := repeat{t, *cmp.Or(r.TestIdx, new(c.repeats[t]))}
	if c.has[at] {
		return fmt.Errorf("two rows have the testIdx %d and the promptIdx %d; give the results of one evaluation", at.index, c.index)
	}
	c.repeats[t]++
	c.has[at], t.indexes[at.index] = true, true

	s := &results.Sample{ID: strconv.Itoa(len(c.rows)), Epoch: 1, Input: key.input, Target: key.target, Output: results.DigestOfJSON(r.Response.Output), Rest: results.Unscored}
	scores, feeding := r.scores()
	if s.Scores, c.rows = scores, append(c.rows, at); r.failed() {
		s.Rest = results.Error
	}
	if passed := scores[0].Verdicts[0].Value; passed != nil {
		s.Passed = new(passed.GetBoolValue())
	}
	for name := range r.Named {
		t.named[namedPrefix+name] = true
		w := weight{above: 1, below: float64(max(feeding[name], 1))}
		if total, ok := cmp.Or(r.Grading, new(grading)).Weights[name]; ok {
			w = weight{above: total, below: total}
		}
		before, ok := c.weights[name]
		w.varies = ok && before != w
		c.weights[name] = w
	}
	return c.Add(s)
}

// ordered finds each column's head, and returns the columns in the order of the heads.
func (e *eval) ordered() []*column {
	for _, c := range e.columns {
		fits := func(h head) bool {
			return h.name() == c.prompt && (h.Provider.name() == c.provider.id || h.Provider.name() == c.provider.label)
		}
		if i := slices.IndexFunc(e.heads, fits); c.index < 0 && i >= 0 && !slices.ContainsFunc(e.heads[i+1:], fits) {
			c.index = i
		}
		if 0 <= c.index && c.index < len(e.heads) {
			c.head = &e.heads[c.index]
		}
	}
	return slices.SortedStableFunc(slices.Values(e.columns), func(a, b *column) int { return cmp.Compare(a.index, b.index) })
}

// place gives a sample its id and epoch, and takes away the named scores that its test does not have.
func (c *column) place(s *results.Sample, places map[repeat]place) {
	n, _ := strconv.Atoi(s.ID)
	at := c.rows[n]
	s.ID, s.Epoch = places[at].id, places[at].epoch
	s.Scores = slices.DeleteFunc(s.Scores, func(score results.Score) bool {
		return strings.HasPrefix(score.Name, namedPrefix) && !at.named[score.Name]
	})
}

// covered returns the number of a column's samples that have each named score.
func (c *column) covered(places map[repeat]place) (all uint32, named map[string]uint32) {
	tests, named := map[string]*test{}, map[string]uint32{}
	for _, at := range c.rows {
		tests[places[at].id] = at.test
	}
	for t := range maps.Values(tests) {
		for name := range t.named {
			named[name]++
		}
	}
	return uint32(len(tests)), named
}
