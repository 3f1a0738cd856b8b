// Package suite defines cases, trials and the frozen, content-addressed set of them that a run
// answers. docs/protocol/scoring.md is the normative text of the format.
package suite

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// Schema names the format of a suite document.
const Schema = "evidex.suite.v1"

// The limits of the format.
const (
	// MaxBytes is the largest canonical form that a bundle or the reference server takes.
	MaxBytes  = 256 << 20
	MaxCases  = 100_000
	MaxTrials = 1_000_000
	// MaxItems bounds each list of objects in a case or trial, claims aside.
	MaxItems = 1024
	// MaxMembers bounds each set of identifiers and each list of claims, at half of what an
	// observation holds, so that a case's and a trial's together still fit in an answer.
	MaxMembers = 128
	// MaxGroup bounds an equivalence group, whose pairs grow with the square of its size.
	MaxGroup = 64
)

// ErrTooLarge means that a suite's canonical form is past MaxBytes.
var ErrTooLarge = fmt.Errorf("the suite takes more than %d MiB, which is all that a store or a bundle holds; split its cases over several suites", MaxBytes>>20)

// Suite is a valid, frozen set of cases and trials. It is safe for concurrent use, provided that
// nothing it returns is modified.
type Suite struct {
	cases     []*Case
	trials    []*Trial
	generator *Generator
	caseByID  map[string]*Case
	trialByID map[string]int32
	digest    string
	size      int64
}

// Generator marks a suite whose trials a program made from its cases.
type Generator struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	Seed    string `json:"seed"`
}

// FieldError is a fault in a case, plan or suite.
type FieldError struct {
	// Field is the path of the member at fault, such as "invariants[2].value". It is empty for a
	// fault of the whole document.
	Field   string
	Message string
}

func (e *FieldError) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// New validates cases and trials and freezes them. It keeps the values pointed to, which must not
// change afterwards. The generator may be nil. A fault in the content is a *FieldError.
func New(cases []*Case, trials []*Trial, generator *Generator) (*Suite, error) {
	s := &Suite{
		cases:     slices.Clone(cases),
		trials:    slices.Clone(trials),
		generator: generator,
		caseByID:  make(map[string]*Case, len(cases)),
		trialByID: make(map[string]int32, len(trials)),
	}
	if err := s.validate(); err != nil {
		return nil, err
	}
	slices.SortFunc(s.cases, func(a, b *Case) int { return cmp.Compare(a.ScenarioID, b.ScenarioID) })
	slices.SortFunc(s.trials, func(a, b *Trial) int { return cmp.Compare(a.ID, b.ID) })
	for i, t := range s.trials {
		s.trialByID[t.ID] = int32(i)
	}
	hash := sha256.New()
	size, err := s.WriteTo(hash)
	if err != nil {
		return nil, fmt.Errorf("the suite has no canonical form: %w", err)
	}
	s.digest, s.size = hex.EncodeToString(hash.Sum(nil)), size
	return s, nil
}

// Digest returns the SHA-256 of the canonical form, in lower-case hex.
func (s *Suite) Digest() string { return s.digest }

// Size returns the bytes of the canonical form.
func (s *Suite) Size() int64 { return s.size }

// Generator returns the mark of a generated suite, or nil.
func (s *Suite) Generator() *Generator { return s.generator }

// Cases returns the cases, by scenario id.
func (s *Suite) Cases() []*Case { return s.cases }

// Trials returns the trials, by id.
func (s *Suite) Trials() []*Trial { return s.trials }

// Case returns the case of a scenario, or nil.
func (s *Suite) Case(scenarioID string) *Case { return s.caseByID[scenarioID] }

// Trial returns the trial with that id, or nil.
func (s *Suite) Trial(id string) *Trial {
	if i, ok := s.trialByID[id]; ok {
		return s.trials[i]
	}
	return nil
}

// TrialIndex returns a trial's position in Trials, and whether there is such a trial.
func (s *Suite) TrialIndex(id string) (int, bool) {
	i, ok := s.trialByID[id]
	return int(i), ok
}
