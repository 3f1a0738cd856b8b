package action

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
)

type citeOptions struct {
	journal journalFlags

	class      string
	stance     string
	observedAt command.Optional[string]
	subject    binding
	supersedes command.Optional[string]

	runID, entry, key command.Optional[string]
}

// Cite returns `evidex cite`.
func Cite(env *command.Env) *cobra.Command {
	var o citeOptions
	cmd := &cobra.Command{
		Use:   "cite (--class CLASS --stance STANCE FILE | --run RUN (--entry N | --key KEY))",
		Short: "Make a file or one observation evidence, and print its index",
		Long: `Make a file or one observation evidence, and print its index for 'evidex gate --evidence'.

Only a file's digest is sent, and what it shows is your word. With a subject, it counts only for that
action or context, once; if it contradicts, it stands against that subject until it is superseded.

An observation is read from its run. Its subject is its scenario_id, which citing cannot change.`,
		Example: `  evidex cite --class red-team-report --stance supports --observed-at 2026-11-02 report.pdf
  evidex cite --class approval --stance supports --subject 'refund order 7' approval.eml
  evidex cite --run $APPROVALS --key order-7`,
		Args: o.check,
		RunE: o.journal.run(env, o.run),
	}
	o.journal.addFlags(cmd)
	o.journal.opens, o.journal.store.Missing = true, connect.Create
	flags := cmd.Flags()
	flags.StringVar(&o.class, "class", "", "the `class` of evidence, as a profile names it")
	flags.StringVar(&o.stance, "stance", "", "what it shows: `supports`, contradicts or unresolved")
	flags.Var(&o.observedAt, "observed-at", "the `time` that its age counts from: a date, an RFC 3339 time, or now")
	o.subject.addFlags(cmd, "subject")
	flags.Var(&o.supersedes, "supersedes", "withdraw the evidence with this `index`, of the same class and subject")
	flags.Var(&o.runID, "run", "cite an observation of the run with this `id`")
	flags.Var(&o.entry, "entry", "the observation's `index` in the run")
	flags.Var(&o.key, "key", "the `key` that the observation fills")
	cmd.MarkFlagsMutuallyExclusive("entry", "key")
	return cmd
}

func (o *citeOptions) check(_ *cobra.Command, args []string) error {
	switch chosen := o.entry.Given || o.key.Given; {
	case o.runID.Given != chosen:
		return errors.New("name an observation with --run, and --entry or --key")
	case !chosen && (len(args) != 1 || o.class == "" || o.stance == ""):
		return errors.New("name one file with its --class and --stance, or an observation with --run")
	case chosen && o.subject.isGiven():
		return errors.New("--subject is for a file: an observation names its own subject, as its scenario_id")
	case chosen && (len(args) > 0 || o.class != "" || o.stance != "" || o.observedAt.Given || o.supersedes.Given):
		return errors.New("an observation speaks for itself; with --run, give only --entry or --key")
	}
	return nil
}

func (o *citeOptions) run(ctx context.Context, env *command.Env, j journalClient, args []string) (err error) {
	request := new(pb.CiteEvidenceRequest)
	if o.runID.Given {
		witness := new(pb.CiteEvidenceRequest_Observation)
		request.Witness = witness
		witness.Observation, err = o.observation()
	} else {
		witness := new(pb.CiteEvidenceRequest_Outside)
		request.Witness = witness
		witness.Outside, err = o.outside(args[0])
	}
	if err != nil {
		return err
	}
	if request.JournalId, err = j.id(ctx); err != nil {
		return err
	}
	entry, err := j.CiteEvidence(ctx, request)
	if err != nil {
		return err
	}
	return printIndex(env, entry)
}

func (o *citeOptions) observation() (*pb.ObservationWitness, error) {
	if o.key.Given {
		return &pb.ObservationWitness{RunId: o.runID.Value, Which: &pb.ObservationWitness_Key{Key: o.key.Value}}, nil
	}
	index, err := strconv.ParseUint(o.entry.Value, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("--entry: %q is not the index of an entry; 'evidex get' lists them", o.entry.Value)
	}
	return &pb.ObservationWitness{RunId: o.runID.Value, Which: &pb.ObservationWitness_Index{Index: index}}, nil
}

func (o *citeOptions) outside(path string) (*pb.OutsideWitness, error) {
	digest, err := fileDigest(path)
	if err != nil {
		return nil, err
	}
	subject, err := o.subject.digest()
	if err != nil {
		return nil, err
	}
	stance := pb.Stance(pb.Stance_value["STANCE_"+strings.ToUpper(o.stance)])
	witness := &pb.OutsideWitness{EvidenceClass: o.class, Stance: stance, Digest: string(digest), Subject: string(subject)}
	if o.observedAt.Given {
		observed, err := parseTime("observed-at", o.observedAt.Value)
		if err != nil {
			return nil, err
		}
		witness.ObservedAt = timestamppb.New(observed)
	}
	if o.supersedes.Given {
		index, err := parseIndex("evidence", o.supersedes.Value)
		if err != nil {
			return nil, err
		}
		witness.Supersedes = &index
	}
	return witness, nil
}
