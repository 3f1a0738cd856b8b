package score_test

import (
	"runtime"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

func TestSlotsWithoutEntriesTakeNextToNoMemory(t *testing.T) {
	s, err := suite.Parse([]byte(suitetest.Document))
	if err != nil {
		t.Fatal(err)
	}
	repetitions := uint32(score.MaxSlots / len(s.Trials()))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	scorer, err := score.New(s, &pb.RunDeclaration{Repetitions: repetitions})
	if err != nil {
		t.Fatal(err)
	}
	report := scorer.Report().GetPreservation()
	runtime.ReadMemStats(&after)
	slots := uint64(repetitions) * uint64(len(s.Trials()))
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > slots {
		t.Errorf("%d empty slots took %d bytes", slots, allocated)
	}
	if m := report.GetCompanions()[score.MalformedAnswers.Name()]; m.GetDenominator() != slots || m.GetUndetermined() != slots {
		t.Errorf("of %d empty slots, the report has %v", slots, m)
	}
}
