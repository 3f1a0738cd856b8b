package graded_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/evidex-protocol/evidex/internal/formats/results"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/testkit/resultstest"
)

func contrast(t *testing.T, a, b *results.Run) (c *graded.Contrast, mismatches []string, err error) {
	t.Helper()
	x, y := resultstest.Scored(t, a), resultstest.Scored(t, b)
	pairs, err := graded.PairScores(x, y, nil)
	if err != nil {
		return nil, nil, err
	}
	contrasts, err := graded.Compare(x, y, pairs, func(m graded.Mismatch) {
		mismatches = append(mismatches, fmt.Sprint(m.Sample, " ", m.Kind, " ", m.Components))
	})
	if err != nil {
		return nil, nil, err
	}
	return contrasts[0], mismatches, nil
}

func TestCompareListsEachKindOfMismatch(t *testing.T) {
	c, mismatches, _ := contrast(t, resultstest.Grades("C C I ! ! C _"), resultstest.Grades("C I I I ? _ C"))
	check(t, []string{"s2 disagreement [value]", "s4 collapse [value status provenance]", "s6 only_a []", "s7 only_b []"}, mismatches)
	check(t, &graded.Contrast{
		A: "grade", B: "grade", Both: 3, Agreement: new(2.0 / 3), Kappa: new(0.4), Samples: 3, MeanA: new(2.0 / 3), MeanB: new(1.0 / 3), Difference: new(-1.0 / 3),
		Finding: "unclear", Collapses: 1, OnlyA: 1, OnlyB: 1, Differing: map[string]uint64{"value": 2, "status": 1, "provenance": 1},
	}, c, cmpopts.IgnoreFields(graded.Contrast{}, "Interval"))
}

func TestCompareJoinsThroughTheScales(t *testing.T) {
	plan := resultstest.Plan(2, 1)
	plan.Scores[0].Scale.Labels = nil
	numbers := resultstest.Of(plan,
		resultstest.Sample("s1", results.Verdict{Grader: "judge", Value: observation.Bool(true)}),
		resultstest.Sample("s2", results.Verdict{Grader: "judge", Value: observation.Number(0.5)}))
	c, mismatches, _ := contrast(t, resultstest.Grades("C P"), numbers)
	check(t, []any{1.0, 0}, []any{*c.Agreement, len(mismatches)})
}

func TestAFindingFollowsTheScoresDirection(t *testing.T) {
	good, bad := strings.Repeat("C I ", 50), strings.Repeat("I I ", 12)+strings.Repeat("C I ", 38)
	lowerIsBetter := resultstest.Grades(good)
	lowerIsBetter.Plan.Scores[0].LowerIsBetter = true
	var got []string
	for _, pair := range [][2]*results.Run{
		{resultstest.Grades(good), resultstest.Grades(bad)}, {resultstest.Grades(bad), resultstest.Grades(good)},
		{lowerIsBetter, resultstest.Grades(bad)}, {resultstest.Grades("C C"), resultstest.Grades("I I")},
	} {
		c, _, _ := contrast(t, pair[0], pair[1])
		got = append(got, c.Finding)
	}
	check(t, []string{"worse", "better", "better", "unclear"}, got)
}

func TestCompareRefusesAnIdThatMeansAnotherSample(t *testing.T) {
	other := resultstest.Sample("s1", resultstest.Verdict("judge", 'C'))
	other.Input[0]++
	if _, _, err := contrast(t, resultstest.Grades("C"), resultstest.Of(resultstest.Plan(1, 1), other)); err == nil || !strings.Contains(err.Error(), `"s1" has another input`) {
		t.Errorf("got %v", err)
	}
}
