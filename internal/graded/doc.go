// Package graded is the wing of a lab's own results: the plan that a graded run declares, its figures,
// the check of what its source claims, the agreement of its graders, and the comparison of two such runs.
// docs/protocol/graded.md is the normative text. Everything here is pure.
package graded

// Version identifies these figures in a run's declaration.
const Version = 1
