package graded_test

import (
	"math"
	"strings"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/testkit/resultstest"
)

func TestCheckPlanNamesTheFieldAtFault(t *testing.T) {
	claim := func(rule *pb.CountingRule) func(*pb.GradedPlan) {
		return func(p *pb.GradedPlan) { p.Claims = []*pb.StatedFigure{{Score: "grade", Rule: rule}} }
	}
	for want, spoil := range map[string]func(*pb.GradedPlan){
		"samples and epochs":       func(p *pb.GradedPlan) { p.Samples, p.Epochs = 1<<16, 1<<16 },
		"scores: there are 0":      func(p *pb.GradedPlan) { p.Scores = nil },
		"scores[1].name":           func(p *pb.GradedPlan) { p.Scores = append(p.Scores, p.Scores[0]) },
		"scores[0].samples":        func(p *pb.GradedPlan) { p.Scores[0].Samples = 3 },
		"scores[0].graders":        func(p *pb.GradedPlan) { p.Scores[0].Graders = []string{"a", "a"} },
		"scores[0].scale.bounds":   func(p *pb.GradedPlan) { p.Scores[0].Scale.Bounds.Lower = 1 },
		"scores[0].scale.labels":   func(p *pb.GradedPlan) { p.Scores[0].Scale.Labels["C"] = 2 },
		"task":                     func(p *pb.GradedPlan) { p.Task = strings.Repeat("é", 513) },
		"source.sha256":            func(p *pb.GradedPlan) { p.Source.Sha256 = []string{"AB"} },
		"claims[0].score":          func(p *pb.GradedPlan) { p.Claims = []*pb.StatedFigure{{Score: "other", Rule: new(pb.CountingRule)}} },
		"claims[0].stated":         func(p *pb.GradedPlan) { p.Claims = []*pb.StatedFigure{{Score: "grade", Stated: math.NaN()}} },
		"claims[0].rule.tolerance": claim(&pb.CountingRule{Tolerance: 0.02}),
		"claims[0].rule.k":         claim(&pb.CountingRule{Reducer: pb.Reducer_REDUCER_AT_LEAST}),
		"claims[0].rule.reducer":   claim(&pb.CountingRule{Reducer: 99}),
	} {
		plan := resultstest.Plan(2, 1)
		if err := graded.CheckPlan(plan); err != nil {
			t.Fatal(err)
		}
		spoil(plan)
		if err := graded.CheckPlan(plan); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
