package offline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

// ErrNeedsSuite means that a file holds answers to trials, and not plain observations.
var ErrNeedsSuite = errors.New("this answers a trial; give the --suite that it is from")

// Plain returns the run that files of observations would make on a server. It takes no Repetitions.
func Plain(ctx context.Context, items iter.Seq2[answerfile.Item, error], options Options) (*graded.Run, error) {
	declaration, err := runkind.Declare(&pb.OpenRunRequest{System: options.System})
	if err != nil {
		return nil, err
	}
	run, err := graded.New(declaration)
	if err != nil {
		return nil, err
	}
	rules, moved := submission.Rules{Versions: declaration.GetVersions()}, answerfile.Renumbering{}
	filledBy, sent := map[string]uint64{}, map[[32]byte]uint64{}
	for item, err := range items {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		m, fault := item.Decode()
		if fault != nil {
			options.reject(item.Place, fault)
			continue
		} else if m.Submission.GetSlot() != nil {
			return nil, fmt.Errorf("%s: %w", item.Place, ErrNeedsSuite)
		}
		moved.Apply(m)
		key, index := m.Submission.GetKey(), run.Size()
		if key != "" {
			fingerprint := submission.Fingerprint(m.Submission)
			if earlier, duplicate := sent[fingerprint]; duplicate {
				moved.Landed(m, earlier)
				continue
			}
			sent[fingerprint] = index
		}
		j := rules.Judge(m.Submission)
		if r := j.CheckHistory(filledBy[key], false); r != nil {
			j = j.Reject(m.Submission, r)
		}
		if !j.Fills() {
			options.reject(item.Place, j.Text.GetRejection())
		} else if key != "" {
			filledBy[key] = index
		}
		moved.Landed(m, index)
		options.entered(index, j)
		if err := run.Prepare(j.Record)(index); err != nil {
			return nil, err
		}
	}
	return run, nil
}
