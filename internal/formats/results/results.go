// Package results is what the readers of all tools make of a lab's own results: runs of samples, each
// with its graders' verdicts. Ids, names and values are as the source has them. Making observations of
// them is the job of collect/convert.
package results

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// ErrNoSamples reports a log that yields nothing.
var ErrNoSamples = errors.New("it holds no sample, so there is nothing to check its figures against; have the tool log its samples too")

// MaxRuns bounds the runs that one file makes.
const MaxRuns = 1000

// ErrTooManyRuns reports a file with more.
var ErrTooManyRuns = fmt.Errorf("it holds more than %d systems or tasks, each of which would be a run; split it", MaxRuns)

// A Run is the results of one system on one task.
type Run struct {
	// Files are the paths that it was read from, the main one first.
	Files []string
	// System is never nil, but its model is empty if the source names none.
	System *pb.System
	// Plan depends on the files' content alone, never on their names or on the time, so that the same
	// log always opens the same run.
	Plan *pb.GradedPlan
	// Warnings say what is amiss with the files, but does not keep them from being read.
	Warnings []string
	// Samples yields each sample once for each of its epochs, in the same order every time.
	Samples iter.Seq2[*Sample, error]
}

// A Sample is one sample in one epoch.
type Sample struct {
	// ID may be any text. It is the same in every run on the same dataset.
	ID string
	// Epoch counts from 1.
	Epoch uint32
	// Input, Target and Output are zero where the source has none. Input must not depend on the system
	// or on the run, as the random ids of chat messages do.
	Input, Target, Output Digest
	// Passed is the source's overall verdict. It is nil if there is none, or if it rests on an error.
	Passed *bool
	// Scores has each of the plan's scores that covers this sample, known or not.
	Scores []Score
	// Rest is for a Builder: the cause of each score that the sample lacks. If it is empty, those scores
	// do not cover the sample.
	Rest Cause
}

// A Digest is the SHA-256 of a text that stays in the lab's log.
type Digest [sha256.Size]byte

// A Score is what the graders made of one of the plan's scores, on one sample.
type Score struct {
	// Name is the score's name in the plan.
	Name string
	// Verdicts has one for each grader, and at least one.
	Verdicts []Verdict
	// Authority names the grader whose verdict settles a disagreement, if any does.
	Authority string
	// Edits are the changes made afterwards, oldest first, each with its editor as Grader. The last stands.
	Edits []Verdict
}

// A Verdict is one grader's word on one score.
type Verdict struct {
	// Grader is the model, function or person that judged. It is empty if the source does not say.
	Grader string
	// Value is as the source writes it, so "C" stays "C". It is nil if there is none, and Cause says why.
	Value *pb.Value
	Cause Cause
	// Written is what the tool recorded and counts in place of the missing Value, if anything.
	Written   *pb.Value
	Rationale string
}

// A Cause is why a verdict has no value. These are the codes of docs/protocol/graded.md.
type Cause string

// The causes that a source can show.
const (
	Error       Cause = "error"        // the sample ended in an error
	GraderError Cause = "grader_error" // the grader broke, or the score rests on one that did
	Unscored    Cause = "unscored"     // NaN, or no score at all
	Blank       Cause = "blank"        // an empty cell, or null
	Abstained   Cause = "abstained"    // the grader declined, in a word that says so
	Unreadable  Cause = "unreadable"   // there is a value, but no observation can hold it
)
