package action

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
)

type citeOptions struct {
	journal    journalFlags
	class      string
	stance     string
	observedAt command.Optional[string]
}

// Cite returns `evidex cite`.
func Cite(env *command.Env) *cobra.Command {
	var o citeOptions
	cmd := &cobra.Command{
		Use:   "cite --class CLASS --stance STANCE FILE",
		Short: "Make something outside any run evidence, and print its index",
		Long: `Make something outside any run evidence, and print its index for 'evidex gate --evidence'.

Only the file's digest is sent. What the file shows is your word.`,
		Example: "  evidex cite --class red-team-report --stance supports --observed-at 2026-11-02 report.pdf",
		Args:    cobra.ExactArgs(1),
		RunE:    o.journal.run(env, o.run),
	}
	o.journal.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.class, "class", "", "the `class` of evidence, as a profile names it")
	flags.StringVar(&o.stance, "stance", "", "what it shows: `supports`, contradicts or unresolved")
	flags.Var(&o.observedAt, "observed-at", "the `time` that its age counts from: a date, an RFC 3339 time, or now")
	command.Require(cmd, "class", "stance")
	return cmd
}

func (o *citeOptions) run(ctx context.Context, env *command.Env, j journalClient, args []string) error {
	stance := pb.Stance(pb.Stance_value["STANCE_"+strings.ToUpper(o.stance)])
	digest, err := fileDigest(args[0])
	if err != nil {
		return err
	}
	witness := &pb.OutsideWitness{EvidenceClass: o.class, Stance: stance, Digest: string(digest)}
	if o.observedAt.Given {
		observed, err := parseTime("observed-at", o.observedAt.Value)
		if err != nil {
			return err
		}
		witness.ObservedAt = timestamppb.New(observed)
	}
	request := &pb.CiteEvidenceRequest{Witness: &pb.CiteEvidenceRequest_Outside{Outside: witness}}
	if request.JournalId, err = j.id(ctx); err != nil {
		return err
	}
	entry, err := j.CiteEvidence(ctx, request)
	if err != nil {
		return err
	}
	return printIndex(env, entry)
}
