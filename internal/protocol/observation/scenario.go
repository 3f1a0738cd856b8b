package observation

import (
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// CheckScenario returns why an observation does not answer a scenario, which is "" if any will do. It
// does not name the right one, since the sender may not be allowed to read the suite.
func CheckScenario(o *pb.Observation, scenario string) *pb.Rejection {
	if scenario == "" || o.GetScenarioId() == scenario {
		return nil
	}
	return reason.Reject(reason.ScenarioMismatch, "scenario_id", "%s is not this trial's scenario; check that the answer is matched to the right trial", reason.Quote(o.GetScenarioId()))
}
