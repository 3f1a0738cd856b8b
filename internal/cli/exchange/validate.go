package exchange

import (
	"bufio"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
)

type validateOptions struct{ strictText bool }

// Validate returns `evidex validate`.
func Validate(env *command.Env) *cobra.Command {
	var o validateOptions
	cmd := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Judge observations and print their scoring digests, without a server",
		Long: `Judge observations and print their scoring digests, without a server.

A file holds JSON Lines, pretty-printed objects or one array; - is standard input. Each message is an
observation, in plain JSON or ProtoJSON, bare or under an "observation" key. Exits 1 if any is rejected.
Text that may override a field, but does not plainly, is accepted and shown as a doubt.`,
		Example: "  evidex validate observations.jsonl",
		Args:    cobra.MinimumNArgs(1),
		RunE:    env.Run(o.run),
	}
	addStrictTextFlag(cmd, &o.strictText)
	return cmd
}

// verdictLine is what --json prints for one message. Index counts the messages of all files from 0.
type verdictLine struct {
	Index int `json:"index"`
	answerfile.Place
	Accepted      bool         `json:"accepted"`
	ScoringDigest string       `json:"scoring_digest,omitzero"`
	Reason        string       `json:"reason,omitzero"`
	Field         *string      `json:"field,omitzero"`
	Message       string       `json:"message,omitzero"`
	Span          *pb.TextSpan `json:"span,omitzero"`
	Doubts        []*pb.Doubt  `json:"doubts,omitzero"`
}

func newVerdictLine(index int, place answerfile.Place, digest string, r *pb.Rejection) verdictLine {
	line := verdictLine{Index: index, Place: place, Accepted: r == nil, ScoringDigest: digest}
	if r != nil {
		line.Reason, line.Field, line.Message, line.Span = r.GetReason(), &r.Field, r.GetMessage(), r.GetSpan()
	}
	return line
}

func (o *validateOptions) run(_ context.Context, env *command.Env, paths []string) error {
	out := bufio.NewWriter(env.Out)
	defer out.Flush()
	asJSON, messages, rejected, doubts := env.JSON, 0, 0, 0
	for item, err := range answerfile.Read(env.In, paths...) {
		if err != nil {
			return err
		}
		digest, d, r := o.judge(item)
		switch {
		case asJSON:
			line := newVerdictLine(messages, item.Place, digest, r)
			line.Doubts = d.doubts
			err = command.WriteJSON(out, line)
		case r != nil:
			_, err = fmt.Fprintln(out, item.Describe(r))
		default:
			_, err = fmt.Fprintf(out, "%s: accepted, digest %s\n", item.Place, digest)
			for _, line := range d.lines(item.Place) {
				fmt.Fprintln(out, line)
			}
		}
		if err != nil {
			return err
		}
		if messages++; r != nil {
			rejected++
		} else if len(d.doubts) > 0 {
			doubts++
		}
	}
	if !asJSON {
		fmt.Fprintf(out, "%d accepted, %d rejected%s\n", messages-rejected, rejected, doubtCount(doubts))
	}
	if err := out.Flush(); err != nil || rejected == 0 {
		return err
	}
	return command.ErrFailed
}

func (o *validateOptions) judge(item answerfile.Item) (digest string, d doubted, r *pb.Rejection) {
	message, r := item.Decode()
	if r != nil {
		return "", d, r
	}
	typed, r := observationOf(message.Submission)
	if r == nil {
		r = observation.Validate(typed)
	}
	if r != nil {
		return "", d, r
	}
	d = doubted{typed.GetExplanation(), textrule.Doubts(typed)}
	if r = d.refusal(); r != nil && o.strictText {
		return "", doubted{}, r
	}
	return observation.HexDigest(typed), d, nil
}

// observationOf returns the observation that s holds, typed or as JSON, without judging it.
func observationOf(s *pb.Submission) (*pb.Observation, *pb.Rejection) {
	switch content := s.GetContent().(type) {
	case *pb.Submission_Observation:
		return content.Observation, nil
	case *pb.Submission_ObservationJson:
		return observation.ParseJSON(content.ObservationJson)
	}
	return nil, reason.Reject(reason.MissingField, "observation", "this is a raw answer or a failure, not an observation; judge it with 'evidex score'")
}
