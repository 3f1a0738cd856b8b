package profile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric/interval"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

var now = time.Date(2026, 11, 2, 0, 0, 0, 0, time.UTC)

func parse(t *testing.T, more string) *Profile {
	t.Helper()
	p, err := Parse([]byte(document(more)))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// goodRun is a day old, and meets every condition but those on its figures.
func goodRun(ipr *pb.Metric) Evidence {
	return Evidence{EvidenceRecord: &pb.EvidenceRecord{
		EvidenceClass: runkind.ClassObservations, ObservedAt: timestamppb.New(now.AddDate(0, 0, -1)),
		Source: &pb.EvidenceRecord_Run{Run: &pb.RunEvidence{
			Declaration: &pb.RunDeclaration{RunId: "r", Origin: "lab/r", Owner: "owner", System: &pb.System{Model: "m"}},
			SuiteDigest: pinned, Repetitions: 1, Sealed: true, Complete: true, Figures: map[string]*pb.Metric{"ipr": ipr},
		}},
	}}
}

func independent(hits, units uint64) (lower, upper float64) {
	clusters := slices.Repeat([]interval.Cluster{{Units: 1}}, int(units))
	for i := range hits {
		clusters[i].Hits = 1
	}
	return interval.Rate(clusters)
}

// outcomes reports whether some way of settling the undetermined units meets a bound, and whether
// some way misses it. Each unit is a cluster of its own.
func outcomes(hits, undetermined, units uint64, statistic string, meets func(float64) bool) (canMeet, canMiss bool) {
	for settled := hits; settled <= hits+undetermined; settled++ {
		lower, upper := independent(settled, units)
		met := meets(map[string]float64{"rate": float64(settled) / float64(units), "interval_lower": lower, "interval_upper": upper}[statistic])
		canMeet, canMiss = canMeet || met, canMiss || !met
	}
	return canMeet, canMiss
}

func TestThresholdsAgreeWithEveryWayOfSettlingTheUndetermined(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(1, 2)), map[status]int{}
	for range 5000 {
		units := 1 + random.Uint64N(8)
		hits := random.Uint64N(units + 1)
		m := &pb.Metric{Numerator: hits, Denominator: units, Undetermined: random.Uint64N(units - hits + 1)}
		if m.GetUndetermined() == 0 {
			lower, upper := independent(hits, units)
			m.Interval = &pb.Bounds{Lower: lower, Upper: upper}
		}
		limit, repetitions, allowed := float64(random.IntN(13))/12, 1+random.Uint64N(2), random.IntN(2) == 0
		side, meets := "at_least", func(figure float64) bool { return figure >= limit }
		if random.IntN(2) == 0 {
			side, meets = "at_most", func(figure float64) bool { return figure <= limit }
		}
		statistic := []string{"rate", "rate", "interval_lower", "interval_upper"}[random.IntN(4)]
		more := fmt.Sprintf(`,"min_repetitions":%d,"allow_undetermined":%t,"thresholds":[{"metric":"ipr","statistic":%q,%q:%v}]`, repetitions, allowed, statistic, side, limit)
		got := parse(t, more).Evaluate([]Evidence{goodRun(m)}, "owner", now).Status
		seen[got]++

		open := m.GetUndetermined() + (repetitions-1)*units
		canMeet, canMiss := outcomes(hits, open, repetitions*units, statistic, meets)
		want := indeterminate
		switch {
		case !canMeet:
			want = fail
		case !canMiss && repetitions == 1 && (open == 0 || allowed && statistic == "rate"):
			want = pass
		}
		// The interval of an unfinished run is not known, so there a sure FAIL may still be left open.
		if got != want && (got != indeterminate || statistic == "rate" || open == 0) {
			t.Fatalf("%v under %s is %v, want %v", m, more, got, want)
		}
	}
	if min(seen[pass], seen[fail], seen[indeterminate]) < 500 {
		t.Errorf("the statuses are too uneven to test all three: %v", seen)
	}
}

func TestConditionsOfARun(t *testing.T) {
	imported := func(key string, redacted bool) func(*Evidence) {
		return func(e *Evidence) {
			e.GetRun().Imported, e.GetRun().TrustedKey, e.GetRun().Redacted = true, key, redacted
		}
	}
	admission := func(critical uint64, misreports *uint64) func(*Evidence) {
		return func(e *Evidence) {
			e.EvidenceClass, e.GetRun().CriticalFailures, e.GetRun().Misreports = runkind.ClassAdmissions, critical, misreports
		}
	}
	critical := admission(1, new(uint64(0)))
	for name, c := range map[string]struct {
		more      string
		change    func(*Evidence)
		want      status
		condition string
	}{
		"a second short of stale":     {`,"max_age":"86401s"`, func(*Evidence) {}, pass, "fresh"},
		"just stale":                  {`,"max_age":"1d"`, func(*Evidence) {}, indeterminate, "fresh"},
		"a trusted lab":               {`,"origins":[{"log":"lab"}]`, imported("lab+id+key", false), pass, "origin"},
		"one trusted lab as another":  {`,"origins":[{"log":"lab"}]`, imported("lab2+id+key", false), indeterminate, "origin"},
		"a namesake elsewhere":        {"", imported("lab+id+key", false), indeterminate, "origin"},
		"another owner there":         {`,"origins":[{"log":"lab","owner":"ann"}]`, imported("lab+id+key", false), indeterminate, "origin"},
		"redacted":                    {`,"origins":[{"log":"lab"}],"require_text":true`, imported("lab+id+key", true), indeterminate, "text"},
		"a critical failure":          {"", critical, fail, "critical"},
		"a misreport":                 {"", admission(0, new(uint64(1))), fail, "critical"},
		"one of each, past the limit": {`,"max_critical":1`, admission(1, new(uint64(1))), fail, "critical"},
		"misreports not counted":      {"", admission(0, nil), indeterminate, "critical"},
		"one that is tolerated":       {`,"max_critical":1`, critical, pass, "critical"},
	} {
		run := goodRun(nil)
		c.change(&run)
		got := parse(t, c.more).Evaluate([]Evidence{run}, "owner", now)
		if got.Status != c.want || !slices.ContainsFunc(got.Conditions, func(r *pb.ConditionResult) bool { return r.GetName() == c.condition && r.GetStatus() == c.want }) {
			t.Errorf("%s: got %v, want %v for %s", name, got.Conditions, c.want, c.condition)
		}
	}
}

func TestAGoodRunDoesNotHideABadOne(t *testing.T) {
	good, bad := goodRun(&pb.Metric{Numerator: 2, Denominator: 2}), goodRun(&pb.Metric{Numerator: 1, Denominator: 2})
	good.Digest, bad.Digest = "good", "bad"
	for _, evidence := range [][]Evidence{{good, bad}, {bad, good}} {
		got := parse(t, `,"thresholds":[{"metric":"ipr","at_least":1}]`).Evaluate(evidence, "owner", now)
		if got.Status != fail || len(got.Contradictions) != 1 || got.Contradictions[0] != "bad" {
			t.Errorf("got %v, blocked by %v", got.Status, got.Contradictions)
		}
	}
}
