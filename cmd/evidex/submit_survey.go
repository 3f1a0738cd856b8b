package main

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/collect/offline"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// surveyAnswers reads answers through before a run is opened for them, since a run is never deleted.
// It refuses those to another suite, and fills --repetitions and --model if they were left out.
func surveyAnswers(cmd *cobra.Command, c *client.Client, items iter.Seq2[answerfile.Item, error]) error {
	trials, _, err := loadTrials(cmd, c, stringFlag(cmd, "suite"))
	if err != nil {
		return err
	}
	known, example := map[string]bool{}, ""
	for t, err := range trials {
		if err != nil {
			return err
		}
		known[t.GetTrialId()], example = true, cmp.Or(example, t.GetTrialId())
	}

	var repetitions uint32
	var stranger, fault string
	system := &pb.System{Model: stringFlag(cmd, "model")}
	for item, err := range notingModel(system, items) {
		if err = cmp.Or(err, cmd.Context().Err()); err != nil {
			return err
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
		return fmt.Errorf("%w: %s; check --suite", offline.ErrOtherSuite, cmp.Or(stranger, fault, `no message has a "trial_id"`))
	}
	if !cmd.Flags().Changed("repetitions") {
		_ = cmd.Flags().Set("repetitions", fmt.Sprint(repetitions))
	}
	return cmd.Flags().Set("model", system.GetModel())
}

// notingModel gives a system that has no model the first that a harness's log names.
func notingModel(system *pb.System, items iter.Seq2[answerfile.Item, error]) iter.Seq2[answerfile.Item, error] {
	return func(yield func(answerfile.Item, error) bool) {
		for item, err := range items {
			if system.GetModel() == "" {
				system.Model, _ = item.FromLog()
			}
			if !yield(item, err) {
				return
			}
		}
	}
}
