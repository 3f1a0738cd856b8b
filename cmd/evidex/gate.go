package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
)

func init() {
	register(newGateCommand)
	register(newCiteCommand)
}

func newGateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gate --profile PROFILE [RUN | BUNDLE]...",
		Short: "Hold runs against a profile, and issue a signed receipt",
		Long: `Hold runs against a profile, and issue a signed receipt. A bundle is imported first.

Exit status: 0 PASS; 1 FAIL, whatever is still undetermined; 3 INDETERMINATE, since something is
missing, stale, unresolved or of the wrong type. Even a PASS permits nothing: name the action here,
and take the receipt to 'evidex authorize'.`,
		Example: "  evidex gate --profile release.yaml run.evidex --action 'deploy my-model' -o release.jws",
	}
	cmd.Flags().String("profile", "", "the profile's `file`, in YAML or JSON")
	cmd.Flags().UintSlice("evidence", nil, "also use the evidence with this `index`, from 'evidex cite'; may be repeated")
	cmd.Flags().String("nonce", "", "a `word` that the receipt's verifier will expect")
	cmd.Flags().StringP("output", "o", "", "write the receipt to this `file` (default: print it)")
	addBindingFlags(cmd, "action", "context")
	_ = cmd.MarkFlagRequired("profile") // It fails only for a flag that does not exist.
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && !cmd.Flags().Changed("evidence") {
			return errors.New("name a run or a bundle, or give --evidence")
		}
		return nil
	}
	return withJournal(cmd, gate)
}

func gate(cmd *cobra.Command, j journalClient, args []string) error {
	p, err := readProfile(stringFlag(cmd, "profile"))
	if err != nil {
		return err
	}
	action, context, err := actionAndContext(cmd)
	if err != nil {
		return err
	}
	request := &pb.QualifyRequest{ProfileJson: string(p.Canonical()), ActionDigest: string(action), ContextDigest: string(context), Nonce: stringFlag(cmd, "nonce")}
	if request.JournalId, err = j.id(); err != nil {
		return err
	}
	for _, name := range args {
		cited, err := citeRun(cmd, j, request.GetJournalId(), name)
		if err != nil {
			return err
		}
		request.Evidence = append(request.Evidence, cited.GetIndex())
	}
	more, _ := cmd.Flags().GetUintSlice("evidence")
	for _, index := range more {
		request.Evidence = append(request.Evidence, uint64(index))
	}
	entry, err := j.Qualify(cmd.Context(), request)
	if err != nil {
		return err
	}
	return printQualification(cmd, entry)
}

// citeRun cites a run of the store's, or a bundle's once it is imported.
func citeRun(cmd *cobra.Command, j journalClient, journalID, name string) (*pb.JournalEntry, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() || strings.ContainsAny(name, "./") {
		imported, err := importBundle(cmd, j.Client, name)
		if err != nil {
			return nil, err
		}
		warnOfProvenance(cmd, imported.GetRun())
		name = imported.GetRun().GetDeclaration().GetRunId()
	}
	return j.CiteRun(cmd.Context(), journalID, name)
}

func printQualification(cmd *cobra.Command, entry *pb.JournalEntry) error {
	q, path := entry.GetRecord().GetQualification(), stringFlag(cmd, "output")
	lines := append(details(entry.GetRecord()), headline(entry))
	if path == "" {
		lines = append(lines, printable(q.GetReceipt()))
	} else if err := writeFile(cmd, path, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, q.GetReceipt())
		return err
	}); err != nil {
		return fmt.Errorf("%w; the receipt is in record %d of the journal", err, entry.GetIndex())
	}
	if path == "-" {
		cmd.PrintErrln(strings.Join(lines, "\n"))
	} else if err := printResult(cmd, entryFields(entry), "%s", strings.Join(lines, "\n")); err != nil {
		return err
	}
	switch q.GetStatus() {
	case pb.QualificationStatus_QUALIFICATION_STATUS_PASS:
		return nil
	case pb.QualificationStatus_QUALIFICATION_STATUS_FAIL:
		return errFailed
	default:
		return errIncomplete
	}
}

func newCiteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cite --class CLASS --stance STANCE FILE",
		Short: "Make something outside any run evidence, and print its index",
		Long: `Make something outside any run evidence, and print its index for 'evidex gate --evidence'.

Only the file's digest is sent. What the file shows is your word.`,
		Example: "  evidex cite --class red-team-report --stance supports --observed-at 2026-11-02 report.pdf",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().String("class", "", "the `class` of evidence, as a profile names it")
	cmd.Flags().String("stance", "", "what it shows: `supports`, contradicts or unresolved")
	cmd.Flags().String("observed-at", "", "the `time` that its age counts from: a date, an RFC 3339 time, or now")
	_, _ = cmd.MarkFlagRequired("class"), cmd.MarkFlagRequired("stance") // They fail only for a flag that does not exist.
	return withJournal(cmd, cite)
}

func cite(cmd *cobra.Command, j journalClient, args []string) error {
	stance := pb.Stance(pb.Stance_value["STANCE_"+strings.ToUpper(stringFlag(cmd, "stance"))])
	digest, err := fileDigest(args[0])
	if err != nil {
		return err
	}
	witness := &pb.OutsideWitness{EvidenceClass: stringFlag(cmd, "class"), Stance: stance, Digest: string(digest)}
	if cmd.Flags().Changed("observed-at") {
		observed, err := timeFlag(cmd, "observed-at")
		if err != nil {
			return err
		}
		witness.ObservedAt = timestamppb.New(observed)
	}
	request := &pb.CiteEvidenceRequest{Witness: &pb.CiteEvidenceRequest_Outside{Outside: witness}}
	if request.JournalId, err = j.id(); err != nil {
		return err
	}
	entry, err := j.CiteEvidence(cmd.Context(), request)
	if err != nil {
		return err
	}
	return printIndex(cmd, entry)
}

func fileDigest(path string) (receipt.Digest, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return receipt.NewDigest([sha256.Size]byte(hash.Sum(nil))), err
}

// timeFlag reads "now", a date in UTC or an RFC 3339 time.
func timeFlag(cmd *cobra.Command, name string) (time.Time, error) {
	given := strings.ToUpper(strings.Replace(strings.TrimSpace(stringFlag(cmd, name)), " ", "T", 1))
	if given == "NOW" {
		return time.Now(), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, given); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("--%s: write a date as 2026-11-02, or a time with its zone as 2026-11-02T14:30:00Z", name)
}
