package exchange

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/collect/offline"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// surveyAnswers reads answers through before a run is opened for them, since a run is never deleted.
// It refuses those to another suite, and returns the opening with the repetitions and the model, if they were left out.
func surveyAnswers(ctx context.Context, c *client.Client, opening evidence.Opening, items iter.Seq2[answerfile.Item, error]) (evidence.Opening, error) {
	trials, _, err := evidence.LoadTrials(ctx, c, opening.Suite.Value)
	if err != nil {
		return opening, err
	}
	known, example := map[string]bool{}, ""
	for t, err := range trials {
		if err != nil {
			return opening, err
		}
		known[t.GetTrialId()], example = true, cmp.Or(example, t.GetTrialId())
	}

	var repetitions uint32
	var stranger, fault string
	system := &pb.System{Model: opening.Model.Value}
	for item, err := range evidence.NotingModel(system, items) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return opening, err
		}
		m, rejection := item.Decode()
		switch slot := m.Submission.GetSlot(); {
		case known[slot.GetTrialId()]:
			if repetitions = max(repetitions, 1); int(slot.GetRepetition()) < score.MaxSlots/len(known) {
				repetitions = max(repetitions, slot.GetRepetition()+1)
			}
		case slot != nil && stranger == "":
			stranger = fmt.Sprintf("%s names the trial %s, while this suite's have ids like %s", item.Place, reason.Quote(slot.GetTrialId()), reason.Quote(example))
		case rejection != nil && fault == "":
			fault = "no message names a trial, and one is " + item.Describe(rejection)
		}
	}
	if repetitions == 0 {
		return opening, fmt.Errorf("%w: %s; check --suite", offline.ErrOtherSuite, cmp.Or(stranger, fault, `no message has a "trial_id"`))
	}
	if !opening.Repetitions.Given {
		opening.Repetitions.Value = repetitions
	}
	opening.Model.Value = system.GetModel()
	return opening, nil
}
