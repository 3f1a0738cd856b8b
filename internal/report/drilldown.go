package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// These keep a page within what a browser opens quickly. The page says where they cut.
const (
	maxPageSlots    = 50_000
	pageAnswerBytes = 64 << 20 // shared equally among the slots
	maxEarlierShown = 5
	maxDifferences  = 200
)

// drillDown is the data of report.js, whose type definitions describe it.
type drillDown struct {
	Figures []drillFigure `json:"figures"`
	// Texts holds each distinct text once. Prompts go in line by line, since they share most lines.
	Texts   []string     `json:"texts"`
	Trials  []drillTrial `json:"trials"`
	Slots   []drillSlot  `json:"slots"`
	Omitted uint64       `json:"omitted"`

	textIDs     map[string]int
	answerBytes int
}

type drillFigure struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Title string `json:"title"`
}

type drillTrial struct {
	ID       string            `json:"id"`
	Parts    map[string]string `json:"parts"`
	Group    string            `json:"group"`
	Pair     string            `json:"pair"`
	Prompt   []int             `json:"prompt"`
	Expected int               `json:"expected"`
}

type drillSlot struct {
	Trial       int          `json:"trial"`
	Repetition  uint32       `json:"repetition"`
	Marks       string       `json:"marks"`
	Differences []difference `json:"differences"`
	// Entries starts with the one that fills the slot, if any does.
	Entries []drillEntry `json:"entries"`
}

type drillEntry struct {
	Index     uint64 `json:"index"`
	Verdict   string `json:"verdict"`
	Standing  bool   `json:"standing,omitzero"`
	Leaked    bool   `json:"leaked,omitzero"`
	Objection string `json:"objection,omitzero"`
	Sent      int    `json:"sent"`
}

// marks gives a character for each figure: x if the slot counts against it, ? if it leaves it
// undetermined, . if it is fine, and - if it has no unit in it.
func marks(counts *score.Counts) string {
	text := make([]byte, len(counts))
	for f, c := range counts {
		switch {
		case c.Faults(score.Figure(f).Better()) > 0:
			text[f] = 'x'
		case c.Undetermined > 0:
			text[f] = '?'
		case c.Denominator > 0:
			text[f] = '.'
		default:
			text[f] = '-'
		}
	}
	return string(text)
}

func newDrillDown(r *Run) *drillDown {
	results, omitted := notable(r.Scorer, maxPageSlots)
	d := &drillDown{Omitted: omitted, textIDs: map[string]int{}, answerBytes: pageAnswerBytes / max(1, len(results))}
	for _, f := range score.Figures() {
		d.Figures = append(d.Figures, drillFigure{f.Name(), label(f), fullLabel(f)})
	}
	on, expected, earlier := distances(r.Suite), references{}, otherEntries(r)
	var last *suite.Trial
	for _, position := range results {
		result := r.Scorer.Result(position)
		if result.Trial != last {
			last = result.Trial
			d.addTrial(last, on, expected.of(result.Expected))
		}
		s := slot{result, r.Entries.at(result.Index)}
		shown := drillSlot{Trial: len(d.Trials) - 1, Repetition: s.Repetition, Marks: marks(&s.Counts), Differences: s.differences()}
		shown.Differences = shown.Differences[:min(len(shown.Differences), maxDifferences)]
		if s.Index != 0 {
			shown.Entries = append(shown.Entries, d.entry(s.Index, s.entry, true))
		}
		for i, index := range earlier[slotKey{last.ID, s.Repetition}] {
			if i < maxEarlierShown || index == s.LeakIndex {
				shown.Entries = append(shown.Entries, d.entry(index, r.Entries.at(index), false))
			}
		}
		d.Slots = append(d.Slots, shown)
	}
	return d
}

// notable returns the positions of at most limit results, in order. If some must go, those that count
// against one of the eight metrics stay first, then those with any other mark.
func notable(scorer *score.Scorer, limit int) (positions []int, omitted uint64) {
	var ranks [3][]int
	total := 0
	for result := range scorer.Results() {
		rank, text := 2, marks(&result.Counts)
		if strings.Contains(text[:len(score.Metrics())], "x") {
			rank = 0
		} else if strings.ContainsAny(text, "x?") {
			rank = 1
		}
		if len(ranks[rank]) < limit {
			ranks[rank] = append(ranks[rank], total)
		}
		total++
	}
	positions = slices.Concat(ranks[:]...)[:min(total, limit)]
	slices.Sort(positions)
	return positions, uint64(total - len(positions))
}

type slotKey struct {
	trial      string
	repetition uint32
}

// otherEntries lists, for each slot, its rejected, failed and superseded entries.
func otherEntries(r *Run) map[slotKey][]uint64 {
	others := map[slotKey][]uint64{}
	for _, index := range slices.Sorted(maps.Keys(r.Entries)) {
		s := r.Entries.at(index).Record.GetSlot()
		if standing, _ := r.Scorer.Standing(s); s != nil && standing != index {
			key := slotKey{s.GetTrialId(), s.GetRepetition()}
			others[key] = append(others[key], index)
		}
	}
	return others
}

func (d *drillDown) addTrial(t *suite.Trial, distances map[*suite.Trial]int, expected string) {
	trial := drillTrial{
		ID: t.ID, Group: t.Group, Pair: t.Pair, Expected: d.text(expected),
		Parts: map[string]string{"case": t.ScenarioID, "representation": string(t.Representation), "perturbation": string(t.Perturbation)},
	}
	if distance, ok := distances[t]; ok {
		trial.Parts["distance"] = strconv.Itoa(distance)
	}
	for line := range strings.Lines(t.Prompt()) {
		trial.Prompt = append(trial.Prompt, d.text(line))
	}
	d.Trials = append(d.Trials, trial)
}

func (d *drillDown) entry(index uint64, j submission.Judged, standing bool) drillEntry {
	return drillEntry{
		Index: index, Verdict: plainjson.EnumName(j.Record.GetVerdict()), Standing: standing, Leaked: j.Record.GetCanaryLeaked(),
		Objection: objection(j), Sent: d.text(clip(sent(j), d.answerBytes)),
	}
}

func (d *drillDown) text(s string) int {
	id, known := d.textIDs[s]
	if !known {
		id = len(d.Texts)
		d.Texts, d.textIDs[s] = append(d.Texts, s), id
	}
	return id
}

// clip keeps mostly the end of a long answer, where its observation usually is.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := text[:limit/4], text[len(text)-limit*3/4:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[… %d bytes are left out of this page; --jsonl exports them …]\n%s", head, len(text)-len(head)-len(tail), tail), "")
}
