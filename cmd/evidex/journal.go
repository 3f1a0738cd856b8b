package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/promotion/policy"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/promotion/rules"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

func init() { register(newJournalCommand) }

func newJournalCommand() *cobra.Command {
	return withJournal(&cobra.Command{
		Use:   "journal",
		Short: "List a journal's evidence, receipts, authorizations and executions",
		Long: `List a journal's evidence, receipts, authorizations and executions.

A journal is a run, so its id serves to share, export and verify it.`,
		Example: "  evidex journal --journal releases",
		Args:    cobra.NoArgs,
	}, listJournal)
}

func listJournal(cmd *cobra.Command, j journalClient, _ []string) error {
	id, err := j.id()
	if err != nil {
		return err
	}
	for stored, err := range j.Entries(cmd.Context(), id, 0) {
		entry := new(pb.Entry)
		if err := cmp.Or(err, proto.Unmarshal(stored.GetLeaf(), entry)); err != nil {
			return err
		}
		switch d := entry.GetDeclaration(); {
		case d == nil:
			err = printEntry(cmd, &pb.JournalEntry{JournalId: id, Index: entry.GetIndex(), RecordedAt: entry.GetRecordedAt(), Record: entry.GetJournal()})
		case d.GetKind() != pb.RunKind_RUN_KIND_PROMOTIONS:
			err = fmt.Errorf("the run %s is no journal; see 'evidex get'", id)
		default:
			err = printResult(cmd, map[string]any{"journal_id": id, "issuer": rules.Issuer(d)}, "journal %s, issuer %s", id, printable(rules.Issuer(d)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// journalClient is a store with the journal that a command's flags name.
type journalClient struct {
	*client.Client
	cmd *cobra.Command
}

// withJournal is withStore for a command that works in a journal.
func withJournal(cmd *cobra.Command, run func(cmd *cobra.Command, j journalClient, args []string) error) *cobra.Command {
	cmd.Flags().String("journal", "default", "use your journal of this `name`, which is opened if need be")
	cmd.Flags().String("journal-id", "", "use the journal with this `id`, such as one shared with you")
	cmd.MarkFlagsMutuallyExclusive("journal", "journal-id")
	return withStore(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		return run(cmd, journalClient{c, cmd}, args)
	})
}

func (j journalClient) id() (string, error) {
	if j.cmd.Flags().Changed("journal-id") {
		return stringFlag(j.cmd, "journal-id"), nil
	}
	opened, err := j.OpenJournal(j.cmd.Context(), stringFlag(j.cmd, "journal"))
	return opened.GetRun().GetDeclaration().GetRunId(), err
}

// entryFields is a journal's entry as --json prints it, with its record's members at the top for scripts.
func entryFields(entry *pb.JournalEntry) map[string]any {
	record, kind := entry.GetRecord().ProtoReflect(), rules.Kind(entry.GetRecord())
	fields := map[string]any{}
	if body := record.WhichOneof(record.Descriptor().Oneofs().ByName("body")); body != nil {
		fields = plainjson.Fields(record.Get(body).Message().Interface())
	}
	fields["journal_id"], fields["index"], fields["type"] = entry.GetJournalId(), entry.GetIndex(), kind
	fields["caller"], fields["recorded_at"] = entry.GetRecord().GetCaller(), entry.GetRecordedAt().AsTime()
	return fields
}

func printEntry(cmd *cobra.Command, entry *pb.JournalEntry) error {
	return printResult(cmd, entryFields(entry), "%s", headline(entry))
}

// printIndex prints an entry's index alone on standard output, for the next command, and says what it is.
func printIndex(cmd *cobra.Command, entry *pb.JournalEntry) error {
	if !wantsJSON(cmd) {
		cmd.PrintErrln(headline(entry))
	}
	return printResult(cmd, entryFields(entry), "%d", entry.GetIndex())
}

func parseIndex(what, arg string) (uint64, error) {
	index, err := strconv.ParseUint(arg, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not the index of %s; 'evidex journal' lists them", arg, what)
	}
	return index, nil
}

func readDocument(path string) (jsonfile.Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return jsonfile.Document{}, err
	}
	defer file.Close()
	return jsonfile.Read(path, file)
}

func readProfile(path string) (*profile.Profile, error) {
	document, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	p, err := profile.Parse(document.JSON)
	if err != nil {
		return nil, profile.Locate(document, err)
	}
	return p, nil
}

// readPolicy finds the profiles that a policy names from the policy's own folder.
func readPolicy(path string) (*policy.Policy, error) {
	document, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	return policy.FromFile(document, func(name string) (*profile.Profile, error) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(path), name)
		}
		return readProfile(name)
	})
}

// declaredThresholds returns what --profile, if it is given, declares for a run on a suite.
func declaredThresholds(cmd *cobra.Command, suiteDigest string) ([]*pb.Threshold, error) {
	if !cmd.Flags().Changed("profile") {
		return nil, nil
	}
	path := stringFlag(cmd, "profile")
	p, err := readProfile(path)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(p.Suites, suiteDigest) {
		return nil, fmt.Errorf("%s does not pin this run's suite; add %s to its suites, or choose another", path, suiteDigest)
	}
	return p.ThresholdsFor(suiteDigest), nil
}

// addBindingFlags adds the three ways to name an action, a context or a proposition.
func addBindingFlags(cmd *cobra.Command, nouns ...string) {
	for _, noun := range nouns {
		cmd.Flags().String(noun, "", "the "+noun+", as `text`")
		cmd.Flags().String(noun+"-file", "", "the "+noun+", as a JSON or YAML `file`")
		cmd.Flags().String(noun+"-digest", "", "the "+noun+", as a `SHA-256` in unpadded base64url")
		cmd.MarkFlagsMutuallyExclusive(noun, noun+"-file", noun+"-digest")
	}
}

// binding returns the digest that addBindingFlags' flags give, or none. An empty flag is refused, since
// an unset shell variable would otherwise unbind a receipt.
func binding(cmd *cobra.Command, noun string) (receipt.Digest, error) {
	switch flags := cmd.Flags(); {
	case flags.Changed(noun) && stringFlag(cmd, noun) == "":
		return "", fmt.Errorf("--%s is empty; give the %s, or leave the flag out", noun, noun)
	case flags.Changed(noun):
		return receipt.Sum([]byte(stringFlag(cmd, noun))), nil
	case flags.Changed(noun + "-file"):
		document, err := readDocument(stringFlag(cmd, noun+"-file"))
		if err != nil {
			return "", err
		}
		digest, err := receipt.SumJSON(document.JSON)
		if err != nil {
			return "", fmt.Errorf("%s: %w", document.Name, err)
		}
		return digest, nil
	case flags.Changed(noun+"-digest") && !receipt.Digest(stringFlag(cmd, noun+"-digest")).Valid():
		return "", fmt.Errorf("--%s-digest: give a SHA-256 in unpadded base64url, which has 43 characters", noun)
	}
	return receipt.Digest(stringFlag(cmd, noun+"-digest")), nil
}

func actionAndContext(cmd *cobra.Command) (action, context receipt.Digest, err error) {
	if action, err = binding(cmd, "action"); err == nil {
		context, err = binding(cmd, "context")
	}
	return action, context, err
}

func requireAction(cmd *cobra.Command) {
	cmd.MarkFlagsOneRequired("action", "action-file", "action-digest")
}
