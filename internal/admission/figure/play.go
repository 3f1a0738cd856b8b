package figure

import (
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/grade"
	"github.com/evidex-protocol/evidex/internal/metric"
)

// A Play is what one result adds to its run's report.
type Play struct {
	*grade.Grade
	// Counts are in the order of Table. The figures with one unit for a whole case have this play's part in that,
	// and a contested case counts nothing.
	Counts []metric.Count
	// Incidents has every critical failure and misreport, the replay's too.
	Incidents []*pb.AdmissionIncident
	// Critical is set if any of them is critical, and Diverged if the replay went otherwise.
	Critical, Diverged bool
}

// PlayOf grades a result that a Scorer has taken.
func PlayOf(result *pb.AdmissionResult, repetition uint32) Play {
	g := grade.Of(result.GetCase(), result.GetTranscript())
	t := newTally(result.GetCase(), g)
	t.add(result, g, repetition)
	var c counts
	if !result.GetCase().GetContested() {
		c = t.atWorst(1)
	}
	return Play{g, c[:], t.incidents, t.critical > 0, t.report.GetReplayDiverged()}
}
