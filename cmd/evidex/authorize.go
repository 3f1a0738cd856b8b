package main

import (
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

func init() {
	register(newPolicyCommand)
	register(newAuthorizeCommand)
}

func newPolicyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "policy",
		Short:   "Say who may do what, on the strength of which receipts",
		Example: "  evidex policy set policy.yaml",
	}
	cmd.AddCommand(withJournal(&cobra.Command{
		Use:   "set POLICY",
		Short: "Put a policy in force in your journal",
		Long: `Put a policy in force in your journal. Unused authorizations of an earlier policy stop counting.

A profile that the policy names by its file is pinned as it is now.`,
		Example: "  evidex policy set policy.yaml",
		Args:    cobra.ExactArgs(1),
	}, setPolicy))
	return cmd
}

func setPolicy(cmd *cobra.Command, j journalClient, args []string) error {
	p, err := readPolicy(args[0])
	if err != nil {
		return err
	}
	request := &pb.SetPolicyRequest{PolicyJson: string(p.Canonical())}
	if request.JournalId, err = j.id(); err != nil {
		return err
	}
	entry, err := j.SetPolicy(cmd.Context(), request)
	if err != nil {
		return err
	}
	return printEntry(cmd, entry)
}

func newAuthorizeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "authorize --action ACTION RECEIPT...",
		Short: "Ask the journal's policy to permit an action, and print the authorization's index",
		Long: `Ask the journal's policy to permit an action, and print the authorization's index.

A grant is for one principal and one action, expires, and can be used once. A denial is recorded too,
and exits with status 1.`,
		Example: "  evidex authorize --action 'deploy my-model' release.jws",
		Args:    cobra.MinimumNArgs(1),
	}
	cmd.Flags().String("principal", "", "`who` is to act (default: you)")
	cmd.Flags().String("nonce", "", "the `word` that the receipts must carry")
	addBindingFlags(cmd, "action", "context")
	requireAction(cmd)
	return withJournal(cmd, authorize)
}

func authorize(cmd *cobra.Command, j journalClient, args []string) error {
	action, context, err := actionAndContext(cmd)
	if err != nil {
		return err
	}
	receipts, err := readReceipts(cmd, args)
	if err != nil {
		return err
	}
	request := &pb.AuthorizeRequest{Principal: stringFlag(cmd, "principal"), ActionDigest: string(action), ContextDigest: string(context), Nonce: stringFlag(cmd, "nonce")}
	for _, r := range receipts {
		request.Receipts = append(request.Receipts, strings.ToValidUTF8(string(r), "\ufffd"))
	}
	if request.JournalId, err = j.id(); err != nil {
		return err
	}
	entry, err := j.Authorize(cmd.Context(), request)
	if err == nil {
		err = printIndex(cmd, entry)
	}
	if err != nil || entry.GetRecord().GetAuthorization().GetDecision() == pb.AuthorizationDecision_AUTHORIZATION_DECISION_GRANTED {
		return err
	}
	cmd.PrintErrln(strings.Join(details(entry.GetRecord()), "\n"))
	return errFailed
}
