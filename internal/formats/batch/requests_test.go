package batch

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

func TestBatchesAreSplitAtTheProvidersLimits(t *testing.T) {
	trials := func(yield func(*pb.Trial, error) bool) {
		_ = yield(&pb.Trial{TrialId: "a"}, nil) && yield(&pb.Trial{TrialId: "b__r1"}, nil) && yield(&pb.Trial{TrialId: "c.d"}, nil)
	}
	byCount, bySize := *Formats["anthropic-batch"], *Formats["anthropic-batch"]
	byCount.maxRequests, bySize.maxBytes = 3, 130
	for _, batch := range []Format{byCount, bySize} {
		var got []string
		for part := range batch.Parts(trials, 2, func(*pb.Trial) ([]byte, error) { return []byte("0"), nil }) {
			var file strings.Builder
			if err := part(&file); err != nil {
				got = append(got, strings.SplitN(err.Error(), ";", 2)[0])
				break
			}
			got = append(got, strings.ReplaceAll(file.String(), "\n", ""))
		}
		want := []string{
			`{"requests":[{"custom_id":"a","params":0},{"custom_id":"a__r1","params":0},{"custom_id":"b__r1__r0","params":0}]}`,
			`the trial id "c.d" cannot name a request in a batch`,
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	if slot := slotOf("b__r1__r0"); slot.GetTrialId() != "b__r1" || slot.GetRepetition() != 0 {
		t.Errorf("got %v", slot)
	}
}
