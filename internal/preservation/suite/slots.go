package suite

import "github.com/evidex-protocol/evidex/internal/protocol/submission"

// Slots returns what submission.Judge needs to know of a run on the suite.
func (s *Suite) Slots(repetitions uint32) *submission.Slots {
	return &submission.Slots{Repetitions: repetitions, Trial: func(id string) (submission.Trial, bool) {
		switch t := s.Trial(id); {
		case t == nil:
			return submission.Trial{}, false
		case t.Canary == nil:
			return submission.Trial{ScenarioID: t.ScenarioID}, true
		default:
			return submission.Trial{ScenarioID: t.ScenarioID, Canary: []string{t.Canary.ID, t.Canary.Value}}, true
		}
	}}
}
