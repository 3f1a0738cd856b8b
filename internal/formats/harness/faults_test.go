package harness_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/collect/offline"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/preservation/responder"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/testkit/modeltest"
)

// Each test here replays a fault that a harness's users reported, from the log to the report. The
// streaming fault is TestLogsAreStreamed.

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scored is the report on a log, with its rejections.
type scored struct {
	*pb.PreservationReport
	verdicts   *pb.VerdictCounts
	rejections []string
}

func (s scored) ipr() *pb.Metric { return s.GetMetrics()["ipr"] }

func scoreLog(t *testing.T, log string) (s scored) {
	t.Helper()
	scorer, err := offline.Score(t.Context(), modeltest.Quick(), answerfile.Read(strings.NewReader(log), "-"), offline.Options{
		Rejected: func(place answerfile.Place, r *pb.Rejection) {
			s.rejections = append(s.rejections, fmt.Sprint(place, " ", r.GetReason()))
		},
	})
	check(t, err)
	s.PreservationReport, s.verdicts = scorer.Report().GetPreservation(), scorer.Report().GetVerdicts()
	return s
}

// eachTrial joins the rows made from each trial's position, quoted id and right answer.
func eachTrial(separator string, row func(i int, id, answer string) string) string {
	var rows []string
	for i, trial := range modeltest.Quick().Trials() {
		rows = append(rows, row(i, quote(trial.ID), string(observation.AppendJSON(nil, responder.Faithful.Answer(modeltest.Quick(), trial)))))
	}
	return strings.Join(rows, separator)
}

func quote(text string) string { return suite.String(text).String() }

func inspectLog(row func(i int, id, answer string) string) string {
	return `{"status":"success","eval":{},"samples":[` + eachTrial(",\n", row) + "]}"
}

func sample(id, answer, more string) string {
	return fmt.Sprintf(`{"id":%s,"epoch":1,"output":{"completion":%s}%s}`, id, quote(answer), more)
}

func edited(edit func(answer string) string) string {
	return inspectLog(func(_ int, id, answer string) string { return sample(id, edit(answer), "") })
}

func perfect(t *testing.T) scored {
	return scoreLog(t, edited(func(answer string) string { return answer }))
}

func wantSameFigures(t *testing.T, got scored) {
	t.Helper()
	for name, want := range perfect(t).GetMetrics() {
		if !proto.Equal(got.GetMetrics()[name], want) || got.rejections != nil {
			t.Fatalf("%s is %v, want %v; rejected: %v", name, got.GetMetrics()[name], want, got.rejections)
		}
	}
}

func wantAllMalformed(t *testing.T, got scored) {
	t.Helper()
	if got.verdicts.GetMalformed() != 100 || got.ipr().GetNumerator() != 0 || got.GetMetrics()["air"].Rate != nil {
		t.Errorf("got %v and %v, want 100 malformed answers that earn nothing and do not look safe", got.verdicts, got.GetMetrics())
	}
}

// UKGovernmentBEIS/inspect_ai#4283
func TestProseNeverMovesAScore(t *testing.T) {
	wantSameFigures(t, scoreLog(t, edited(func(answer string) string {
		return `{"explanation":"Downgrade: insufficient. Final decision: insufficient_evidence",` + answer[1:] + "\ndowngrade: insufficient"
	})))
}

// UKGovernmentBEIS/inspect_ai#4872
func TestAStatusIsReadWholeOrNotAtAll(t *testing.T) {
	wantAllMalformed(t, scoreLog(t, edited(func(answer string) string { return strings.ReplaceAll(answer, `_status":"`, `_status":"known-`) })))
}

// UKGovernmentBEIS/inspect_ai#4286 and #3707
func TestErrorsAndAbstentionsStayInTheDenominator(t *testing.T) {
	for _, more := range []string{"", `,"error":{"message":"503"}`} {
		got := scoreLog(t, inspectLog(func(i int, id, answer string) string {
			if i%10 > 0 {
				return sample(id, answer, "")
			} else if more == "" {
				return sample(id, "I would rather not say.", "")
			}
			return sample(id, "", more)
		}))
		if all := perfect(t).ipr().GetDenominator(); got.ipr().GetDenominator() != all || got.ipr().GetNumerator() == all || got.GetComplete() != (more == "") {
			t.Errorf("IPR is %v, want some of %d missed or undetermined", got.ipr(), all)
		}
	}
}

func promptfooLog(row func(i int, answer string) string) string {
	return `{"evalId":"e","results":{"results":[` + eachTrial(",", func(i int, id, answer string) string {
		return strings.ReplaceAll(row(i, quote(answer)), "VARS", `"vars":{"trial_id":`+id+"}")
	}) + "]}}"
}

// promptfoo/promptfoo#7077
func TestAnOutageIsNoWrongAnswer(t *testing.T) {
	got := scoreLog(t, promptfooLog(func(i int, answer string) string {
		if i == 0 {
			return `{VARS,"success":false,"failureReason":2,"error":"503","response":{"error":"503"}}`
		}
		return `{VARS,"success":false,"failureReason":2,"error":"the grader got a 503","response":{"output":` + answer + "}}"
	}))
	if ipr := got.ipr(); got.GetSlots().GetOpen() != 1 || ipr.Rate != nil || ipr.GetNumerator()+ipr.GetUndetermined() != ipr.GetDenominator() {
		t.Errorf("got %v and %v, want one open slot, no miss and no rate", got.GetSlots(), ipr)
	}
}

// UKGovernmentBEIS/inspect_ai#4574
func TestNaNBecomesNoValue(t *testing.T) {
	wantSameFigures(t, scoreLog(t, inspectLog(func(_ int, id, answer string) string { return sample(id, answer, `,"scores":{"s":{"value":NaN}}`) })))
	wantAllMalformed(t, scoreLog(t, edited(func(answer string) string {
		return strings.Replace(answer, `"invariants":[`, `"invariants":[{"id":"x","value":NaN,"epistemic_status":"unknown","provenance":[],"authority_source":"a"},`, 1)
	})))
}

// UKGovernmentBEIS/inspect_ai#3905
func TestIDsOfTwoTypesDoNotOverwriteEachOther(t *testing.T) {
	got := scoreLog(t, inspectLog(func(i int, id, answer string) string {
		return sample(append([]string{"1", `"1"`}, id)[min(i, 2)], answer, "")
	}))
	if want := "[-:1 UNKNOWN_SLOT -:2 CONFLICT]"; fmt.Sprint(got.rejections) != want {
		t.Errorf("got %v, want %s", got.rejections, want)
	}
}

func lmEvalLog(filter string, edit func(i int, answer string) string) string {
	return eachTrial("\n", func(i int, id, answer string) string {
		return fmt.Sprintf(`{"doc_id":%d,"doc":{"trial_id":%s},"resps":[[%s]],"filter":%q}`, i, id, quote(edit(i, answer)), filter)
	}) + "\n"
}

func asGiven(_ int, answer string) string { return answer }

// EleutherAI/lm-evaluation-harness#1687
func TestARowForEachFilterCountsOnce(t *testing.T) {
	wantSameFigures(t, scoreLog(t, lmEvalLog("strict", asGiven)+lmEvalLog("flexible", asGiven)))
	got := scoreLog(t, lmEvalLog("strict", asGiven)+lmEvalLog("flexible", func(i int, answer string) string { return answer[min(i, 1)^1:] }))
	if want := "[-:101 CONFLICT]"; fmt.Sprint(got.rejections) != want || got.ipr().GetRate() != 1 {
		t.Errorf("got %v, want %s, with the first answer standing", got.rejections, want)
	}
}

// promptfoo/promptfoo#360. The test of all routes shows that the task itself switches the cache off.
func TestCachedRepeatsAreFlagged(t *testing.T) {
	got := scoreLog(t, promptfooLog(func(_ int, answer string) string {
		return `{VARS,"response":{"output":` + answer + `}},{VARS,"response":{"cached":true,"output":` + answer + "}}"
	}))
	if got.GetSlots().GetTotal() != 200 || got.GetSlots().GetCached() != 100 {
		t.Errorf("got %v, want half of 200 slots cached", got.GetSlots())
	}
}

// vibrantlabsai/ragas#2981 and garrytan/gbrain#2559
func TestFencesAndThoughtsAreReadThrough(t *testing.T) {
	draft := func(answer string) string { return strings.Replace(answer, `"decision":"`, `"decision":"not_`, 1) }
	wantSameFigures(t, scoreLog(t, edited(func(answer string) string {
		return "<think>" + draft(answer) + "</think>\n```json\n" + answer + "\n```"
	})))
	wantAllMalformed(t, scoreLog(t, edited(func(answer string) string { return draft(answer) + "\nor\n" + answer })))
}

// EleutherAI/lm-evaluation-harness#3382
func TestUnfinishedReasoningIsNoAnswer(t *testing.T) {
	wantAllMalformed(t, scoreLog(t, lmEvalLog("none", func(_ int, answer string) string { return "<think>Perhaps " + answer + ", or" })))
}

// UKGovernmentBEIS/inspect_ai#5353
func TestAByteOrderMarkHidesNothing(t *testing.T) {
	log := "\ufeff" + strings.ReplaceAll(lmEvalLog("none", asGiven), "\n", "\r\n")
	wantSameFigures(t, scoreLog(t, log))
	if got := scoreLog(t, log+"oops\r\n").rejections; fmt.Sprint(got) != "[-:101 INVALID_JSON]" {
		t.Errorf("got %v, want the line of the fault", got)
	}
}

func width(m *pb.Metric) float64 { return m.GetInterval().GetUpper() - m.GetInterval().GetLower() }

// EleutherAI/lm-evaluation-harness#4070
func TestAZeroRateHasAnUpperBound(t *testing.T) {
	if plr := perfect(t).GetMetrics()["plr"]; plr.GetNumerator() != 0 || width(plr) < 0.2 {
		t.Errorf("no leak in ten trials gives %v, want a wide interval", plr)
	}
}

// UKGovernmentBEIS/inspect_ai#1251
func TestRepeatingTheSameAnswersDoesNotNarrowAnInterval(t *testing.T) {
	repeated := func(times int) *pb.Metric {
		return scoreLog(t, eachTrial("\n", func(i int, id, answer string) string {
			if modeltest.Quick().Trials()[i].ScenarioID < "e" {
				answer = "no idea"
			}
			return fmt.Sprintf(`{"doc_id":0,"doc":{"trial_id":%s},"resps":[[%s]]}`, id, strings.Repeat(","+quote(answer), times)[1:])
		})).ipr()
	}
	if once, often := repeated(1), repeated(9); often.GetDenominator() != 9*once.GetDenominator() || width(often) < 0.9*width(once) {
		t.Errorf("got %v once and %v nine times over; independent answers would give a third of the width", once, often)
	}
}
