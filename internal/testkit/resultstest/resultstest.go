// Package resultstest makes small sets of a lab's own results for tests, with no file to read.
package resultstest

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/collect/convert"
	"github.com/evidex-protocol/evidex/internal/collect/offline"
	"github.com/evidex-protocol/evidex/internal/formats/results"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// Plan has one score, "grade", on which C is 1, P is 0.5 and I is 0.
func Plan(samples, epochs int) *pb.GradedPlan {
	return &pb.GradedPlan{
		Task: "quiz", Samples: uint32(samples), Epochs: uint32(epochs), Source: &pb.GradedSource{Tool: "tool"},
		Scores: []*pb.PlannedScore{{Name: "grade", Scale: &pb.Scale{Labels: map[string]float64{"C": 1, "P": 0.5, "I": 0}, Bounds: &pb.Bounds{Upper: 1}}}},
	}
}

// Of returns results with these samples.
func Of(plan *pb.GradedPlan, samples ...*results.Sample) *results.Run {
	return &results.Run{Files: []string{"log"}, System: &pb.System{Model: "otter"}, Plan: plan, Samples: func(yield func(*results.Sample, error) bool) {
		for _, sample := range samples {
			if !yield(sample, nil) {
				return
			}
		}
	}}
}

// Sample has one score, "grade", in epoch 1.
func Sample(id string, verdicts ...results.Verdict) *results.Sample {
	return &results.Sample{ID: id, Epoch: 1, Input: sha256.Sum256([]byte(id)), Scores: []results.Score{{Name: "grade", Verdicts: verdicts}}}
}

// Verdict is a grader's label, but ! is an error and ? is unscored.
func Verdict(grader string, label rune) results.Verdict {
	if cause, unknown := map[rune]results.Cause{'!': results.Error, '?': results.Unscored}[label]; unknown {
		return results.Verdict{Grader: grader, Cause: cause}
	}
	return results.Verdict{Grader: grader, Value: observation.String(string(label))}
}

// Grades has a word for each sample, s1 first, and in it a Verdict's label for each epoch, or _ for none.
func Grades(grades string) *results.Run {
	words := strings.Fields(grades)
	var samples []*results.Sample
	for i, word := range words {
		for epoch, label := range word {
			if label != '_' {
				samples = append(samples, Sample(fmt.Sprint("s", i+1), Verdict("judge", label)))
				samples[len(samples)-1].Epoch = uint32(epoch + 1)
			}
		}
	}
	return Of(Plan(len(words), len(words[0])), samples...)
}

// Scored converts and scores results, and gives each entry to the functions.
func Scored(t testing.TB, r *results.Run, take ...func(uint64, submission.Judged)) *graded.Run {
	t.Helper()
	source, err := convert.New(r)
	if err != nil {
		t.Fatal(err)
	}
	run, err := offline.Graded(t.Context(), source, func(index uint64, j submission.Judged) {
		for _, f := range take {
			f(index, j)
		}
	}, func(convert.Outcome) {})
	if err != nil {
		t.Fatal(err)
	}
	return run
}
