package profile

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/gowebpki/jcs"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

var pinned = strings.Repeat("a", 64)

// document is a profile of the model m on the pinned suite, with more members.
func document(more string) string {
	return fmt.Sprintf(`{"schema":"evidex.profile.v1","id":"p","system":{"model":"m"},"suites":[%q]%s}`, pinned, more)
}

func TestAFaultyProfileNamesItsLineAndMember(t *testing.T) {
	head := "schema: evidex.profile.v1\nid: p\nsystem: {model: m}\nsuites: [" + pinned + "]\n"
	for more, want := range map[string]string{
		"tresholds: []": "p.yaml:5: tresholds: there is no such field",
		"max_age: 30":   "p.yaml:5: max_age:",
		"max_age: 1y":   "p.yaml:5: max_age: write a duration",
		"origins: [{}]": "p.yaml:5: origins[0]: name a log",
		"evidence: [{class: evidex.observations}]":                                "p.yaml:5: evidence[0].class:",
		"thresholds:\n- {metric: ipr, at_least: 1}\n- {metric: IPR, at_least: 1}": "p.yaml:7: thresholds[1].metric:",
		"thresholds:\n- {metric: ipr, at_least: 95}":                              "p.yaml:6: thresholds[0]: a bound is from 0 to 1",
		"thresholds:\n- {metric: ipr, at_least: 1, statistic: mean}":              "p.yaml:6: thresholds[0].statistic:",
		"thresholds:\n- {metric: ipr, at_least: 1, suite: b}":                     "p.yaml:6: thresholds[0].suite:",
		"description: " + strings.Repeat("x", MaxBytes):                           "more than 65536 bytes",
	} {
		file, err := jsonfile.Read("p.yaml", strings.NewReader(head+more))
		if err != nil {
			t.Fatal(err)
		}
		if _, err = Parse(file.JSON); err == nil || !strings.Contains(Locate(file, err).Error(), want) {
			t.Errorf("%.60q gives %v, want %q", more, err, want)
		}
	}
}

func TestThePropositionNamesTheSystemAndNotTheThresholds(t *testing.T) {
	lax, strict := parse(t, ""), parse(t, `,"thresholds":[{"metric":"ipr","at_least":1}]`)
	if want := receipt.Sum([]byte(`{"meets_profile":"p","system":{"model":"m"}}`)); lax.Claim().Digest != want || strict.Claim().Digest != want {
		t.Errorf("the propositions are %v and %v, want %s", lax.Claim(), strict.Claim(), want)
	}
	if lax.Reference() == strict.Reference() {
		t.Error("two profiles have one digest")
	}
}

func TestAnAdmissionRunIsPinnedByItsCases(t *testing.T) {
	plan := &pb.AdmissionPlan{CaseSet: "any", Cases: map[string]string{"b": "2", "a": "1"}}
	if got, want := runkind.Digest(&pb.RunDeclaration{Kind: pb.RunKind_RUN_KIND_ADMISSIONS, AdmissionPlan: plan}), fmt.Sprintf("%x", sha256.Sum256([]byte(`{"a":"1","b":"2"}`))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// FuzzParse checks the digest of whatever is accepted against another implementation of RFC 8785.
func FuzzParse(f *testing.F) {
	f.Add(document(`,"max_age":"30d","origins":[{"log":"l"}],"evidence":[{"class":"c","max_age":"1h"}]`))
	f.Add(document(`,"thresholds":[{"metric":"ipr","statistic":"interval_lower","at_least":0.50}]`))
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse([]byte(text))
		if err != nil {
			return
		}
		if want, err := jcs.Transform([]byte(text)); err != nil || p.Reference().Digest != receipt.Sum(want) {
			t.Fatalf("the canonical form is %s, want %s (%v)", p.Canonical(), want, err)
		}
		if result := p.Evaluate(nil, "owner", now); result.Status != indeterminate {
			t.Fatalf("no evidence gives %v", result.Status)
		}
	})
}
