// Package runkind is the one place that tells the kinds of run apart. From a run's declaration it picks
// the judge, the scorer and the figures, each at the version that the run declares, and it holds the
// one replay of a run's entries. So a server, a report and a verifier cannot disagree.
//
// A new kind of run is a wing of its own, and an entry in kinds.go.
package runkind
