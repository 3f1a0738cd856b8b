// Package convert makes a graded run of a lab's own results, as docs/protocol/graded.md lays down. The
// same results always give the same request and the same submissions, so sending them again adds nothing.
package convert

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/results"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// A Run is the results of one system on one task, ready to be sent.
type Run struct {
	// Name is the file that they were read from.
	Name string
	// Request declares the run. It has no id until Identify gives it one.
	Request *pb.OpenRunRequest

	samples iter.Seq2[*results.Sample, error]
	scores  map[string]*graded.Score
	// tool is the source of whatever no grader is named for.
	tool string
}

// New fails if the results pass a limit of the protocol's.
func New(r *results.Run) (*Run, error) {
	plan := proto.CloneOf(r.Plan)
	run := &Run{
		Name: r.Files[0], samples: r.Samples, scores: map[string]*graded.Score{}, tool: graded.Escape(plan.GetSource().GetTool()),
		Request: &pb.OpenRunRequest{Kind: pb.RunKind_RUN_KIND_GRADED, System: r.System, GradedPlan: plan},
	}
	limitPairs(plan.GetScores())
	if err := graded.CheckPlan(plan); err != nil {
		return nil, fmt.Errorf("%s: a run cannot hold these results: %w", run.Name, err)
	}
	for _, score := range plan.GetScores() {
		run.scores[score.GetName()] = &graded.Score{PlannedScore: score, ID: graded.Escape(score.GetName())}
	}
	return run, nil
}

// limitPairs shortens the longest lists of graders until the plan has room for their pairs. Every verdict
// is still kept; the report says how many graders its table of agreement leaves out.
func limitPairs(scores []*pb.PlannedScore) {
	pairs := func(most int) (n int) {
		for _, score := range scores {
			n += graded.Pairs(min(most, len(score.GetGraders())))
		}
		return n
	}
	most := 1
	for most < graded.MaxPairs && pairs(most+1) <= graded.MaxPairs {
		most++
	}
	for _, score := range scores {
		score.Graders = score.Graders[:min(most, len(score.GetGraders()))]
	}
}

// Submissions yields one for each sample and epoch. It ends with an error if there are none, or if one
// comes twice.
func (r *Run) Submissions(yield func(*pb.Submission, error) bool) {
	seen := map[string]bool{}
	for sample, err := range r.samples {
		if err != nil {
			yield(nil, err)
			return
		}
		if len(sample.Scores) == 0 {
			continue
		}
		s := r.submission(sample)
		if seen[s.GetKey()] {
			yield(nil, fmt.Errorf("%s: the sample %s comes twice in epoch %d; give each sample an id of its own", r.Name, reason.Quote(sample.ID), sample.Epoch))
			return
		}
		if seen[s.GetKey()] = true; !yield(s, nil) {
			return
		}
	}
	if len(seen) == 0 {
		yield(nil, fmt.Errorf("%s: %w", r.Name, errNoSamples))
	}
}

var errNoSamples = errors.New("it holds no sample, so there is nothing to check its figures against; log the samples too")

// Identify reads all samples, and makes the request's id a digest of all that will be sent. So the same
// results find their run again, while a table that is read with other flags gets its own. Since a run is
// never deleted, this is also where a fault in the last sample comes to light before one is opened.
func (r *Run) Identify() error {
	// Numbered fields in order, and sorted maps, encode alike in every release.
	r.Request.RequestId = ""
	fields, err := proto.MarshalOptions{Deterministic: true}.Marshal(r.Request)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	digest := sha256.New()
	digest.Write(fields)
	for s, err := range r.Submissions {
		if err != nil {
			return err
		}
		fingerprint := submission.Fingerprint(s)
		digest.Write(fingerprint[:])
	}
	r.Request.RequestId = fmt.Sprintf("graded-%x", digest.Sum(nil))
	return nil
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
