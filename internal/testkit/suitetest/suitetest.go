// Package suitetest gives the tests of scoring and reports a suite small enough to count by hand, and
// UNISON-StateBench's.
package suitetest

import (
	_ "embed"
	"testing"

	"github.com/evidex-protocol/evidex/internal/preservation/casefile"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

// Document is the small suite as it is written, with its defaults left out. It has a trial of each
// kind that changes an expectation or a figure.
//
//go:embed suite.json
var Document string

// Small returns the suite of Document.
func Small(t testing.TB) *suite.Suite {
	t.Helper()
	s, err := suite.Parse([]byte(Document))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Unison returns the suite of UNISON-StateBench's cases and plan.
func Unison(t testing.TB) *suite.Suite {
	t.Helper()
	set, err := casefile.Read(testenv.Outside(t, "unison", "cases"))
	if err != nil {
		t.Fatal(err)
	}
	s, err := casefile.ReadPlan(testenv.Outside(t, "unison", "plan.json"), set.Cases)
	if err != nil {
		t.Fatal(err)
	}
	return s
}
