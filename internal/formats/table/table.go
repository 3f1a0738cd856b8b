package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
	"github.com/evidex-protocol/evidex/internal/formats/results"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// maxGraders bounds those that a plan lists. The verdicts of any others are kept all the same.
const maxGraders = 1000

var (
	errNoRows   = errors.New("the table has no row below its header")
	errEncoding = errors.New("the text is not UTF-8; save the file as CSV in UTF-8")
)

// Read returns a table's run, or with a ModelColumn one for each system. Without Score and Graders, its
// error is a *FlagsError, unless evidex wrote the table.
func Read(file *logfile.File, o *Options, spool *results.Spool) ([]*results.Run, error) {
	scale, err := parseScale(o.Scale)
	if err = cmp.Or(err, o.check()); err != nil {
		return nil, err
	}
	var s *source
	if file.Format == logfile.Other {
		s, err = openDelimited(file, o.wanted())
	} else {
		s, err = openObjects(file)
	}
	if err != nil {
		return nil, err
	}
	if isExported(s.columns) && !o.Given() {
		return readExported(file, s, spool)
	} else if isExported(s.columns) && o.ID == "sample" && o.EpochColumn == "" {
		o = new(*o)
		o.EpochColumn = "epoch"
	}
	t := &table{spool: spool, byModel: map[string]*system{}, spellings: map[string]string{}}
	if t.layout, err = o.layout(s.columns); err != nil {
		return nil, err
	}
	for range t.scores {
		t.words = append(t.words, &vocabulary{
			scale: scale, unknown: o.Unknown, decimalComma: s.decimalComma, spellings: map[string]string{}, read: map[string]results.Verdict{},
		})
	}
	sum, err := file.Read(func(r io.Reader) error { return s.rows(r, t.add) })
	switch _, hasAuthority := t.spellings[fold(t.authority)]; {
	case err != nil:
		return nil, err
	case len(t.systems) == 0:
		return nil, errNoRows
	case t.total != "":
		return nil, fmt.Errorf("the last row, %s, looks like a total; remove it, or if it is a sample, move it up", reason.Quote(t.total))
	case t.grader >= 0 && t.authority != "" && !hasAuthority:
		return nil, fmt.Errorf("--authority: no row has the grader %s; the graders are %s", reason.Quote(t.authority), list(t.graders))
	}
	var runs []*results.Run
	for _, system := range t.systems {
		runs = append(runs, &results.Run{Files: []string{file.Name}, System: &pb.System{Model: system.model}, Plan: t.plan(system, sum), Samples: system.samples()})
	}
	return runs, nil
}

// table is the state of reading one.
type table struct {
	*layout
	spool   *results.Spool
	words   []*vocabulary // for each score
	systems []*system
	byModel map[string]*system
	// graders has those of the grader column, in the order of their first rows, and spellings the name of
	// each by its folded form.
	graders   []string
	spellings map[string]string
	// total is the first cell of the latest row, if that is a word for one.
	total string
}

var totals = []string{"total", "totals", "grand total", "average", "mean", "overall"}

type system struct {
	*results.Builder
	model string
	// epochs numbers the values of the epoch column, in the order of their first rows.
	epochs map[string]uint32
}

func (t *table) add(cells []string) error {
	var faulty error
	text := func(place int) string {
		if place < 0 {
			return ""
		} else if !utf8.ValidString(cells[place]) {
			faulty = errEncoding
		}
		return strings.TrimSpace(cells[place])
	}
	if t.total = ""; len(cells) > 1 && slices.ContainsFunc(totals, func(word string) bool { return strings.EqualFold(word, strings.Trim(cells[0], " :")) }) &&
		t.scores[0].columns[0].place != 0 {
		t.total = cells[0]
	}
	system, err := t.system(text(t.model))
	if err != nil {
		return err
	}
	s := &results.Sample{Epoch: system.epoch(text(t.epoch))}
	if s.ID, err = t.idOf(text, system); err != nil {
		return err
	}
	grader, authority := text(t.grader), t.authority
	switch {
	case t.grader >= 0 && grader == "":
		return errors.New("the row names no grader; fill in its cell of --grader-column")
	case t.grader >= 0:
		grader = t.spell(grader)
		authority = cmp.Or(t.spellings[fold(authority)], authority)
	case system.Has(s.ID, s.Epoch):
		return fmt.Errorf("an earlier row has the id %s too; leave --id out to make each row a sample, give it several columns, "+
			"or say what tells such rows apart with --grader-column, --epoch-column or --model-column", reason.Quote(s.ID))
	}
	for i, score := range t.scores {
		verdicts := make([]results.Verdict, len(score.columns))
		for j, c := range score.columns {
			if verdicts[j], err = t.words[i].verdict(text(c.place)); err != nil {
				return err
			}
			verdicts[j].Grader, verdicts[j].Rationale = cmp.Or(c.grader, grader, authority), text(c.rationale)
		}
		s.Scores = append(s.Scores, results.Score{Name: score.name, Verdicts: verdicts, Authority: authority})
	}
	if faulty != nil {
		return faulty
	}
	return system.Add(s)
}

func (t *table) idOf(text func(place int) string, system *system) (string, error) {
	if t.id == nil {
		return strconv.Itoa(system.Observations() + 1), nil
	}
	parts := make([]string, len(t.id))
	for i, place := range t.id {
		if parts[i] = text(place); len(parts) > 1 {
			parts[i] = separators.Replace(parts[i])
		}
	}
	if isEmpty(parts) {
		return "", errors.New("the row has no id; fill it in, or remove the row if it is a total or a note")
	}
	return strings.Join(parts, "/"), nil
}

// separators keeps the ids of several columns apart.
var separators = strings.NewReplacer(`\`, `\\`, "/", `\/`)

func (t *table) spell(grader string) string {
	folded := fold(grader)
	if _, ok := t.spellings[folded]; !ok {
		t.spellings[folded], t.graders = grader, append(t.graders, grader)
	}
	return t.spellings[folded]
}

func (t *table) system(model string) (*system, error) {
	if t.byModel[model] == nil {
		if len(t.systems) == results.MaxRuns {
			return nil, results.ErrTooManyRuns
		}
		t.byModel[model] = &system{Builder: t.spool.NewBuilder(), model: model, epochs: map[string]uint32{}}
		t.systems = append(t.systems, t.byModel[model])
	}
	return t.byModel[model], nil
}

func (s *system) epoch(cell string) uint32 {
	if s.epochs[cell] == 0 {
		s.epochs[cell] = uint32(len(s.epochs) + 1)
	}
	return s.epochs[cell]
}

// samples numbers the epochs from 1 in the order of their cells, since tables count them from 0, from 1, or
// by seed or date.
func (s *system) samples() iter.Seq2[*results.Sample, error] {
	ranks := make([]uint32, len(s.epochs)+1)
	for i, cell := range slices.SortedFunc(maps.Keys(s.epochs), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }) {
		ranks[s.epochs[cell]] = uint32(i + 1)
	}
	return results.Adjusted(s.Samples(), func(sample *results.Sample) { sample.Epoch = ranks[sample.Epoch] })
}

func (t *table) plan(s *system, sum string) *pb.GradedPlan {
	plan := &pb.GradedPlan{Samples: uint32(s.IDs()), Epochs: s.Epochs, Source: &pb.GradedSource{Tool: "table", Sha256: []string{sum}}}
	for i, score := range t.scores {
		graders := slices.Clone(t.graders)
		for _, c := range score.columns {
			if c.grader != "" {
				graders = append(graders, c.grader)
			}
		}
		if len(graders) < 2 {
			graders = nil
		}
		plan.Scores = append(plan.Scores, &pb.PlannedScore{Name: score.name, Scale: t.words[i].scaleOf(s.Seen(score.name)), Graders: graders[:min(len(graders), maxGraders)]})
	}
	return plan
}
