package profile

import (
	"fmt"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Unmet returns a line for each threshold that a run declared and that its figures miss or leave unsettled.
func Unmet(d *pb.RunDeclaration, figures map[string]*pb.Metric) (lines []string) {
	lenient := &Profile{AllowUndetermined: true}
	run := &pb.RunEvidence{Declaration: d, Figures: figures, Repetitions: d.GetRepetitions()}
	for _, t := range d.GetThresholds() {
		switch outcome, found := lenient.judge(bound{t}, run); outcome {
		case fail:
			lines = append(lines, fmt.Sprintf("threshold missed: %s; found %s", Describe(t), found))
		case indeterminate:
			lines = append(lines, fmt.Sprintf("threshold not met: %s; %s", Describe(t), found))
		}
	}
	return lines
}
