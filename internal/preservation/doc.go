// Package preservation is the wing of the state-preservation benchmark: its cases and suites, the oracle
// that derives the right answers, and the scorer.
package preservation
