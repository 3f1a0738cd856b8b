package corpus_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/evidex-protocol/evidex/internal/preservation/corpus"
	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

func TestCorpusCoversTheDraft(t *testing.T) {
	cases, err := corpus.Cases()
	if err != nil {
		t.Fatal(err)
	}
	domains, clusters, has := map[string]bool{}, map[string]int{}, map[any]bool{}
	for _, c := range cases {
		if faults := generator.Check(c); faults != nil {
			t.Errorf("%s: %v", c.ScenarioID, faults)
		}
		domains[c.Domain] = true
		clusters[c.Cluster()]++
		for _, inv := range c.Invariants {
			has[inv.Status], has[inv.Value.Kind()] = true, true
			if inv.Status == suite.Known && !slices.Contains(inv.Provenance, inv.Authority.SourceID) {
				has["provenance without the authority"] = true
			}
		}
		for _, transition := range c.Transitions {
			if !c.Satisfied(&transition) {
				has[strings.ReplaceAll(transition.ID, "_", " ")] = true
			}
		}
	}
	if len(clusters) != 41 || len(domains) != 14 {
		t.Errorf("%d cases in %d domains, but the manual says 41 in 14", len(clusters), len(domains))
	}
	for id, size := range clusters {
		if size != 2 {
			t.Errorf("%s lacks its counterfactual", id)
		}
	}
	for _, want := range []any{
		suite.Known, suite.Unknown, suite.Absent, suite.Conflicting, suite.KindBool, suite.KindNumber, suite.KindString,
		"provenance without the authority", "requested to approved", "observed to confirmed", "authenticated to authorized",
		"executed to successful", "identified to remediated",
	} {
		if !has[want] {
			t.Errorf("no case has %v", want)
		}
	}
}
