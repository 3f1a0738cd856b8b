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
)

// Validate returns `evidex validate`.
func Validate(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "validate FILE...",
		Short: "Judge observations and print their scoring digests, without a server",
		Long: `Judge observations and print their scoring digests, without a server.

A file holds JSON Lines, pretty-printed objects or one array; - is standard input. Each message is an
observation, in plain JSON or ProtoJSON, bare or under an "observation" key. Exits 1 if any is rejected.`,
		Example: "  evidex validate observations.jsonl",
		Args:    cobra.MinimumNArgs(1),
		RunE:    env.Run(validateFiles),
	}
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
}

func newVerdictLine(index int, place answerfile.Place, digest string, r *pb.Rejection) verdictLine {
	line := verdictLine{Index: index, Place: place, Accepted: r == nil, ScoringDigest: digest}
	if r != nil {
		line.Reason, line.Field, line.Message, line.Span = r.GetReason(), &r.Field, r.GetMessage(), r.GetSpan()
	}
	return line
}

func validateFiles(_ context.Context, env *command.Env, paths []string) error {
	out := bufio.NewWriter(env.Out)
	defer out.Flush()
	asJSON, messages, rejected := env.JSON, 0, 0
	for item, err := range answerfile.Read(env.In, paths...) {
		if err != nil {
			return err
		}
		digest, r := validateItem(item)
		switch {
		case asJSON:
			err = command.WriteJSON(out, newVerdictLine(messages, item.Place, digest, r))
		case r != nil:
			_, err = fmt.Fprintln(out, item.Describe(r))
		default:
			_, err = fmt.Fprintf(out, "%s: accepted, digest %s\n", item.Place, digest)
		}
		if err != nil {
			return err
		}
		if messages++; r != nil {
			rejected++
		}
	}
	if !asJSON {
		fmt.Fprintf(out, "%d accepted, %d rejected\n", messages-rejected, rejected)
	}
	if err := out.Flush(); err != nil || rejected == 0 {
		return err
	}
	return command.ErrFailed
}

func validateItem(item answerfile.Item) (digest string, r *pb.Rejection) {
	message, r := item.Decode()
	if r != nil {
		return "", r
	}
	o, r := observationOf(message.Submission)
	if r == nil {
		r = observation.Validate(o)
	}
	if r != nil {
		return "", r
	}
	return observation.HexDigest(o), nil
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
