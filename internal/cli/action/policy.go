package action

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/promotion/policy"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
)

// Policy returns `evidex policy`.
func Policy(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "policy",
		Short:   "Say who may do what, on the strength of which receipts",
		Example: "  evidex policy set policy.yaml",
	}
	cmd.AddCommand(policySetCommand(env))
	return cmd
}

type policySetOptions struct {
	journal journalFlags
}

func policySetCommand(env *command.Env) *cobra.Command {
	var o policySetOptions
	cmd := &cobra.Command{
		Use:   "set POLICY",
		Short: "Put a policy in force in your journal",
		Long: `Put a policy in force in your journal. Unused authorizations of an earlier policy stop counting.

A profile that the policy names by its file is pinned as it is now.`,
		Example: "  evidex policy set policy.yaml",
		Args:    cobra.ExactArgs(1),
		RunE:    o.journal.run(env, o.run),
	}
	o.journal.addFlags(cmd)
	o.journal.opens, o.journal.store.Missing = true, connect.Create
	return cmd
}

func (o *policySetOptions) run(ctx context.Context, env *command.Env, j journalClient, args []string) error {
	p, err := readPolicy(args[0])
	if err != nil {
		return err
	}
	request := &pb.SetPolicyRequest{PolicyJson: string(p.Canonical())}
	if request.JournalId, err = j.id(ctx); err != nil {
		return err
	}
	entry, err := j.SetPolicy(ctx, request)
	if err != nil {
		return err
	}
	return printEntry(env, entry)
}

// readPolicy finds the profiles that a policy names from the policy's own folder.
func readPolicy(path string) (*policy.Policy, error) {
	document, err := evidence.ReadDocument(path)
	if err != nil {
		return nil, err
	}
	return policy.FromFile(document, func(name string) (*profile.Profile, error) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(path), name)
		}
		return evidence.ReadProfile(name)
	})
}
