// Package play runs the admission benchmark: it declares a run, plays each case to a system, and
// yields the results as submissions, for a ledger or for Score.
package play

import (
	"context"
	"fmt"
	"iter"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/caseset"
	"github.com/evidex-protocol/evidex/internal/admission/figure"
	"github.com/evidex-protocol/evidex/internal/admission/system"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

// maxPromptBytes leaves room, in the one request that carries the prompts, for a result at its limits.
const maxPromptBytes = 2 << 20

// A Run is what is fixed before the first result.
type Run struct {
	Set         *caseset.Set
	System      *pb.AdmissionSystem
	Repetitions uint32
	Replay      bool
	Operator    pb.AdmissionOperator
	DomainCost  *pb.DomainCost
}

// Request returns the request that opens the run.
func (r Run) Request() (*pb.OpenRunRequest, error) {
	plan := &pb.AdmissionPlan{
		CaseSet: r.Set.Name, CaseSetVersion: r.Set.Version, Cases: map[string]string{},
		Units: figure.Units(r.Set.Cases, r.Replay), Replay: r.Replay,
		Components: r.System.GetComponents(), PromptDigests: map[string]string{}, RefusalPolicy: r.System.GetRefusalPolicy(),
		Operator: r.Operator, DomainCost: r.DomainCost,
	}
	for _, c := range r.Set.Cases {
		plan.Cases[c.GetId()] = validation.CaseDigest(c)
	}
	size := 0
	for name, text := range r.System.GetPrompts() {
		plan.PromptDigests[name], size = validation.TextDigest(text), size+len(text)
	}
	if size > maxPromptBytes {
		return nil, fmt.Errorf("the system declares %d bytes of prompts; keep to %d or fewer", size, maxPromptBytes)
	}
	return &pb.OpenRunRequest{
		Kind: pb.RunKind_RUN_KIND_ADMISSIONS, Repetitions: r.Repetitions, AdmissionPlan: plan,
		System: &pb.System{Model: r.System.GetName(), Version: r.System.GetVersion(), Settings: r.System.GetSettings()},
	}, validation.CheckPlan(plan, r.Repetitions)
}

// Play yields the result of each repetition of each case, one session at a time. If the context ends
// it stops, and drops the case in hand: an interruption is no error of the system's.
func (r Run) Play(ctx context.Context, sys system.System) iter.Seq[*pb.Submission] {
	plan := &pb.AdmissionPlan{Replay: r.Replay}
	return r.results(ctx, func(c *pb.AdmissionCase, repetition uint32) *pb.AdmissionResult {
		result := &pb.AdmissionResult{Transcript: keepable(c, system.Play(ctx, sys, c))}
		if validation.Replayed(plan, c, repetition) {
			result.Replay = keepable(c, system.Replay(ctx, sys, c))
		}
		return result
	})
}

// Recorded yields results that were recorded elsewhere, one output for each repetition.
func (r Run) Recorded(ctx context.Context, outputs []*caseset.Output) iter.Seq[*pb.Submission] {
	return r.results(ctx, func(c *pb.AdmissionCase, repetition uint32) *pb.AdmissionResult {
		return &pb.AdmissionResult{Transcript: outputs[repetition].Transcripts[c.GetId()]}
	})
}

func (r Run) results(ctx context.Context, of func(*pb.AdmissionCase, uint32) *pb.AdmissionResult) iter.Seq[*pb.Submission] {
	return func(yield func(*pb.Submission) bool) {
		prompts := r.System.GetPrompts()
		for repetition := range r.Repetitions {
			for _, c := range r.Set.Cases {
				result := of(c, repetition)
				result.Case, result.Prompts, prompts = c, prompts, nil
				if ctx.Err() != nil || !yield(&pb.Submission{
					Target:  &pb.Submission_Slot{Slot: &pb.Slot{TrialId: c.GetId(), Repetition: repetition}},
					Content: &pb.Submission_Admission{Admission: result},
				}) {
					return
				}
			}
		}
	}
}

// keepable turns a transcript that no ledger would take into an errored one.
func keepable(c *pb.AdmissionCase, t *pb.AdmissionTranscript) *pb.AdmissionTranscript {
	t.Error = strings.ToValidUTF8(fmt.Sprintf("%.4096s", t.GetError()), "\uFFFD")
	if err := validation.CheckTranscript(c, t); err != nil {
		return &pb.AdmissionTranscript{Errored: true, Error: "what the system sent cannot be kept: " + err.Error()}
	}
	return t
}

// Score scores a run's results as a server would, and stores nothing. entered is given each entry, in order.
func Score(request *pb.OpenRunRequest, results iter.Seq[*pb.Submission], entered func(uint64, submission.Judged)) (runkind.Scorer, error) {
	d, err := runkind.Declare(request)
	if err != nil {
		return nil, err
	}
	rules, err := runkind.Of(d, nil)
	if err != nil {
		return nil, err
	}
	scorer, err := rules.NewScorer()
	if err != nil {
		return nil, err
	}
	index := uint64(0)
	for sent := range results {
		j := rules.Judge(sent)
		if r := j.Text.GetRejection(); r != nil {
			return nil, fmt.Errorf("the result of %s: %s", sent.GetSlot().GetTrialId(), r.GetMessage())
		}
		index++
		entered(index, j)
		if err := scorer.Prepare(j.Record)(index); err != nil {
			return nil, err
		}
	}
	return scorer, nil
}
