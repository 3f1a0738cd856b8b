package python_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the differential test")
	scale = flag.Int("scale", 1, "how many times the usual number of messages the differential test generates")
)

// TestDifferential gives both servers the same generated messages. Each part names outcomes that it
// must reach, so that a generator gone stale cannot pass by making only one kind of message.
func TestDifferential(t *testing.T) {
	p, topics := startPair(t), readTopics(t)
	rejections := func(reasons ...string) (outcomes []string) {
		for _, reason := range reasons {
			outcomes = append(outcomes, "rejection "+reason)
		}
		return append(outcomes, "scoring_digest")
	}
	for stream, part := range []struct {
		name    string
		test    func(*testing.T, *pair, dice, []topic)
		reaches []string
	}{
		{"typed", compareTyped, rejections("BAD_IDENTIFIER", "BAD_NUMBER", "DUPLICATE_ID", "DUPLICATE_MEMBER", "FIELD_DEFERS_TO_TEXT",
			"MISSING_FIELD", "NO_INVARIANTS", "TOO_LARGE", "UNKNOWN_ENUM", "UNKNOWN_FIELD", "VALUE_FORBIDDEN", "VALUE_REQUIRED")},
		{"json", compareJSON, rejections("BAD_NUMBER", "INVALID_JSON", "MISSING_FIELD", "UNKNOWN_ENUM", "UNKNOWN_FIELD", "WRONG_TYPE")},
		{"text", compareText, rejections("TEXT_OVERRIDES_FIELD")},
		{"keys", compareKeys, []string{"ACCEPTED", "duplicate", "REJECTED CONFLICT", "REJECTED BAD_SUPERSEDES", "REJECTED WRONG_TARGET",
			"REJECTED SUITE_REQUIRED", "FailedPrecondition RUN_SEALED"}},
		{"reports", compareReports, []string{"GetReportResponse", "FAILED", "ACCEPTED TEXT_OVERRIDES_FIELD", "REJECTED UNKNOWN_SLOT",
			"MALFORMED AMBIGUOUS_ANSWER", "MALFORMED ANSWER_TRUNCATED", "MALFORMED NO_OBSERVATION", "MALFORMED SCENARIO_MISMATCH"}},
		{"suites", compareSuites, []string{"UploadSuiteResponse", "GetReportResponse", "InvalidArgument INVALID_SUITE"}},
		{"access", compareAccess, []string{"GetReportResponse", "PermissionDenied HELD_OUT", "PermissionDenied NOT_OWNER",
			"NotFound RUN_NOT_FOUND", "NotFound SUITE_NOT_FOUND", "AlreadyExists REQUEST_ID_REUSED"}},
	} {
		t.Run(part.name, func(t *testing.T) {
			p.seen = map[string]int{}
			part.test(t, p, dice{rand.New(rand.NewPCG(*seed, uint64(stream)))}, topics)
			delete(p.seen, "")
			for _, outcome := range slices.Sorted(maps.Keys(p.seen)) {
				t.Logf("%6d %s", p.seen[outcome], outcome)
			}
			for _, outcome := range part.reaches {
				if p.seen[outcome] == 0 {
					t.Errorf("no message came to %s", outcome)
				}
			}
		})
	}
}

// validate compares the verdicts on n items, and stops after the batch that has a difference.
func validate(t *testing.T, p *pair, n int, next func() *pb.ValidationItem) {
	t.Helper()
	const batch = 250
	for ; n > 0 && !t.Failed(); n -= batch {
		request := new(pb.ValidateRequest)
		for range min(n, batch) {
			request.Items = append(request.Items, next())
		}
		a, b := p.both(t, p.principals[0], request)
		reference, _ := a.Response.(*pb.ValidateResponse)
		second, _ := b.Response.(*pb.ValidateResponse)
		if len(reference.GetResults()) != len(request.GetItems()) || len(second.GetResults()) != len(request.GetItems()) {
			t.Fatalf("Validate did not judge each item: reference %q, second %q", a.Failure, b.Failure)
		}
		for i, item := range request.GetItems() {
			same(t, item, outcome{Response: reference.GetResults()[i]}, outcome{Response: second.GetResults()[i]})
		}
	}
}

func typedItem(o *pb.Observation) *pb.ValidationItem {
	return &pb.ValidationItem{Content: &pb.ValidationItem_Observation{Observation: o}}
}

func compareTyped(t *testing.T, p *pair, d dice, topics []topic) {
	validate(t, p, *scale*3000, func() *pb.ValidationItem {
		o := d.vary(pick(d, topics...).plain, 2).typed()
		for range d.IntN(4) {
			d.mutate(o)
		}
		return typedItem(o)
	})
}

func compareJSON(t *testing.T, p *pair, d dice, topics []topic) {
	validate(t, p, *scale*3000, func() *pb.ValidationItem {
		tree := d.vary(pick(d, topics...).plain, 2).tree()
		for range d.IntN(4) {
			d.mutateJSON(tree)
		}
		text := d.write(tree)
		if d.oneIn(8) {
			text = pick(d, "\ufeff"+text, text+text, " "+text+"\n", "["+text+"]", d.write(d.oddJSON()), d.splice(text, pick(d, "", `"`, `\`, ",", "\f", "0")))
		}
		return &pb.ValidationItem{Content: &pb.ValidationItem_ObservationJson{ObservationJson: []byte(text)}}
	})
}

func compareText(t *testing.T, p *pair, d dice, topics []topic) {
	validate(t, p, *scale*4000, func() *pb.ValidationItem {
		about := pick(d, topics...)
		about.plain = d.vary(about.plain, 5)
		about.Explanation = d.explain(about)
		return typedItem(about.typed())
	})
}
