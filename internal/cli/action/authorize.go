package action

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
)

type authorizeOptions struct {
	journal   journalFlags
	bindings  bindings
	principal string
	nonce     string
}

// Authorize returns `evidex authorize`.
func Authorize(env *command.Env) *cobra.Command {
	var o authorizeOptions
	cmd := &cobra.Command{
		Use:   "authorize --action ACTION RECEIPT...",
		Short: "Ask the journal's policy to permit an action, and print the authorization's index",
		Long: `Ask the journal's policy to permit an action, and print the authorization's index.

A grant is for one principal and one action, expires, and can be used once. A receipt, or evidence
with a subject, allows one execution unless the rule gives max_uses. A denial is recorded too, and exits
with status 1.`,
		Example: "  evidex authorize --action 'deploy my-model' release.jws",
		Args:    cobra.MinimumNArgs(1),
		RunE:    o.journal.run(env, o.run),
	}
	o.journal.addFlags(cmd)
	o.journal.opens = true // A denial is a record too.
	flags := cmd.Flags()
	flags.StringVar(&o.principal, "principal", "", "`who` is to act (default: you)")
	flags.StringVar(&o.nonce, "nonce", "", "the `word` that the receipts must carry")
	o.bindings.addFlags(cmd)
	o.bindings.action.require(cmd)
	return cmd
}

func (o *authorizeOptions) run(ctx context.Context, env *command.Env, j journalClient, args []string) error {
	action, context, err := o.bindings.digests()
	if err != nil {
		return err
	}
	receipts, err := readReceipts(env, args)
	if err != nil {
		return err
	}
	request := &pb.AuthorizeRequest{Principal: o.principal, ActionDigest: string(action), ContextDigest: string(context), Nonce: o.nonce}
	for _, r := range receipts {
		request.Receipts = append(request.Receipts, strings.ToValidUTF8(string(r), "\ufffd"))
	}
	if request.JournalId, err = j.id(ctx); err != nil {
		return err
	}
	entry, err := j.Authorize(ctx, request)
	if err == nil {
		err = printIndex(env, entry)
	}
	if err != nil || entry.GetRecord().GetAuthorization().GetDecision() == pb.AuthorizationDecision_AUTHORIZATION_DECISION_GRANTED {
		return err
	}
	env.Noteln(strings.Join(details(entry.GetRecord()), "\n"))
	return command.ErrFailed
}
