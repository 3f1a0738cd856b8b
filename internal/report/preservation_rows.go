package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/width"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

// trialLine is one slot in JSON Lines. Its first members are those of a file of answers.
type trialLine struct {
	TrialID           string          `json:"trial_id"`
	Repetition        uint32          `json:"repetition"`
	Observation       *pb.Observation `json:"observation,omitzero"`
	answerfile.Answer `json:",inline"`

	ScenarioID     string               `json:"scenario_id"`
	Representation string               `json:"representation"`
	Perturbation   string               `json:"perturbation"`
	Difficulty     string               `json:"difficulty,omitzero"`
	Domain         string               `json:"domain,omitzero"`
	Distance       int                  `json:"distance"`
	Verdict        string               `json:"verdict"`
	Reason         string               `json:"reason,omitzero"`
	Cause          string               `json:"cause,omitzero"`
	Message        string               `json:"message,omitzero"`
	ExtraKeys      bool                 `json:"extra_keys,omitzero"`
	StatusCase     bool                 `json:"status_case,omitzero"`
	Figures        map[string]unitCount `json:"figures"`
	Differences    []difference         `json:"differences"`
	Expected       jsontext.Value       `json:"expected"`
}

type unitCount struct {
	Numerator    uint64 `json:"numerator"`
	Denominator  uint64 `json:"denominator"`
	Undetermined uint64 `json:"undetermined"`
}

// slotsJSONL writes a line for each slot. Answers to a suite are scored as one run, so there is only one.
func slotsJSONL(w io.Writer, runs []*Run) error {
	r := runs[0]
	if !r.hasSlots() {
		return errNoSlots
	}
	expected := references{}
	for s := range selectedOf(r.selected, r.slots()) {
		line := trialLine{
			TrialID: s.Trial.ID, Repetition: s.Repetition, ScenarioID: s.Trial.ScenarioID,
			Representation: string(s.Trial.Representation), Perturbation: string(s.Trial.Perturbation), Distance: s.Trial.Distance,
			Difficulty: r.groupOf("difficulty", s.Trial), Domain: r.groupOf("domain", s.Trial),
			Verdict: s.verdict(), Reason: s.entry.Record.GetReason(), Figures: map[string]unitCount{},
			Cause: s.entry.Record.GetCause(), Message: s.entry.Text.GetRejection().GetMessage(),
			ExtraKeys: s.entry.Record.GetExtraKeys(), StatusCase: s.entry.Record.GetStatusCase(),
			Differences: s.differences(), Expected: jsontext.Value(expected.of(s.Expected)),
		}
		sent := s.entry.Restore()
		line.Observation, line.Answer = sent.GetObservation(), answerfile.AnswerOf(sent.GetAnswer())
		for _, f := range score.Figures() {
			if c := s.Counts[f]; c.Denominator > 0 {
				line.Figures[f.Name()] = unitCount(c)
			}
		}
		if err := writeLine(w, line); err != nil {
			return err
		}
	}
	return nil
}

func writeLine(w io.Writer, v any) error {
	data, err := plainjson.Marshal(v)
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}

func slotsCSV(w io.Writer, runs []*Run) error {
	r := runs[0]
	if !r.hasSlots() {
		return errNoSlots
	}
	out := csv.NewWriter(w)
	row := []string{"trial_id", "repetition", "scenario_id", "representation", "perturbation", "distance", "verdict", "reason"}
	for _, f := range score.Figures() {
		row = append(row, f.Name()+"_numerator", f.Name()+"_denominator", f.Name()+"_undetermined")
	}
	_ = out.Write(append(row, "cause", "differences", "answer", "difficulty", "domain")) // The writer keeps its first error.
	for s := range selectedOf(r.selected, r.slots()) {
		row = append(row[:0], asText(s.Trial.ID), decimal(uint64(s.Repetition)), asText(s.Trial.ScenarioID), string(s.Trial.Representation),
			string(s.Trial.Perturbation), strconv.Itoa(s.Trial.Distance), s.verdict(), asText(s.entry.Record.GetReason()))
		for _, c := range s.Counts {
			row = append(row, decimal(c.Numerator), decimal(c.Denominator), decimal(c.Undetermined))
		}
		var listed []string
		for _, d := range s.differences() {
			listed = append(listed, d.String())
		}
		row = append(row, asText(s.entry.Record.GetCause()), asText(strings.Join(listed, "\n")), asText(sent(s.entry)))
		if err := out.Write(append(row, asText(r.groupOf("difficulty", s.Trial)), asText(r.groupOf("domain", s.Trial)))); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func decimal(n uint64) string { return strconv.FormatUint(n, 10) }

// asText puts an apostrophe before a cell that a spreadsheet would take for a formula, and before one
// that starts with an apostrophe already, so that dropping the first one always gives the text back.
func asText(cell string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }))
	if strings.ContainsAny(width.Fold.String(string(first)), "=+-@'") {
		return "'" + cell
	}
	return cell
}
