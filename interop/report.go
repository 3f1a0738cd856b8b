package interop

import (
	"encoding/json"
	"slices"
	"time"
)

// Report is the outcome of a conformance run. It lists every case of the levels under test, whether
// or not it ran.
type Report struct {
	// Implementation is what the target calls itself.
	Implementation string `json:"implementation"`
	// Capabilities is what it says of itself: its reply to GetCapabilities, or an adapter's to hello.
	Capabilities json.RawMessage `json:"capabilities"`
	Suite        Suite           `json:"suite"`
	// Date is when the run began.
	Date time.Time `json:"date"`
	Counts
	Levels []Level `json:"levels"`
	// Advice says how to attain the levels for which only tokens were lacking.
	Advice string `json:"advice,omitempty"`
	// Stale has the known-failing entries that no longer hold.
	Stale []string `json:"stale,omitempty"`
	// Halted says why the run stopped early, if it did.
	Halted  string   `json:"halted,omitempty"`
	Seconds float64  `json:"seconds"`
	Cases   []Result `json:"cases"`
}

// Suite names the cases that a report is of.
type Suite struct {
	// Version is that of evidex, and Digest a SHA-256 in hex, which changes with any case.
	Version string `json:"version"`
	Digest  string `json:"digest"`
}

// Counts is the number of cases with each status.
type Counts struct {
	Passed       int `json:"passed"`
	Failed       int `json:"failed"`
	Skipped      int `json:"skipped"`
	KnownFailing int `json:"known_failing"`
}

func (c Counts) plus(status Status) Counts {
	switch status {
	case Passed:
		c.Passed++
	case Failed:
		c.Failed++
	case Skipped:
		c.Skipped++
	case KnownFailing:
		c.KnownFailing++
	}
	return c
}

// Level is the outcome for one level or optional feature.
type Level struct {
	Name string `json:"name"`
	// Claimed is whether the target says that it implements it, and Demanded whether Options.Levels does.
	Claimed  bool `json:"claimed"`
	Demanded bool `json:"demanded"`
	// Attained is whether every case ran and passed, here and in the levels that this one includes.
	Attained bool `json:"attained"`
	Counts
}

// Status is what became of a case.
type Status string

// The statuses. Only Passed counts toward a level.
const (
	Passed       Status = "passed"
	Failed       Status = "failed"
	Skipped      Status = "skipped"
	KnownFailing Status = "known_failing"
)

// Result is the outcome of one case.
type Result struct {
	Name  string `json:"name"`
	Level string `json:"level"`
	// Requires has the ids of the requirements that the case checks.
	Requires []string `json:"requires"`
	Status   Status   `json:"status"`
	// Reason says why the case was skipped or failed.
	Reason  string   `json:"reason,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	Seconds float64  `json:"seconds"`
	// tokens is how many the case needs, if it was skipped for want of them.
	tokens int
}

// Failure is the step at which a case failed. Its messages are shortened, and written like JSON.
type Failure struct {
	Step    string `json:"step"`
	Request string `json:"request,omitempty"`
	Wanted  string `json:"wanted,omitempty"`
	Got     string `json:"got"`
	// Problems has each difference between Wanted and Got.
	Problems []string `json:"problems"`
	// Rerun is a command that runs the case alone. Whoever knows the command line sets it.
	Rerun string `json:"rerun,omitempty"`
}

// Fails reports whether the target was shown to be at fault: a case failed, a known-failing entry is
// stale, or a demanded level is not claimed or has a known failure.
func (r *Report) Fails() bool {
	demands := slices.ContainsFunc(r.Levels, func(l Level) bool { return l.Demanded })
	return r.Failed > 0 || len(r.Stale) > 0 || demands && r.KnownFailing > 0 ||
		slices.ContainsFunc(r.Levels, func(l Level) bool { return l.Demanded && !l.Claimed })
}

// Incomplete reports whether too little ran to tell: no case at all, not all before a halt, or not
// every case of a demanded level.
func (r *Report) Incomplete() bool {
	demands := slices.ContainsFunc(r.Levels, func(l Level) bool { return l.Demanded })
	return r.Skipped == len(r.Cases) || r.Halted != "" || demands && r.Skipped > 0
}
