package exchange

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

type shareOptions struct {
	store      connect.Store
	answerOnly bool
	maxRuns    uint32
}

// Share returns `evidex share`.
func Share(env *command.Env) *cobra.Command {
	var o shareOptions
	cmd := &cobra.Command{
		Use:   "share (RUN | SUITE) [PRINCIPAL...]",
		Short: "Let other principals read a run or suite, or only answer a suite",
		Long: `Let other principals read a run or suite, or only answer a suite, and list who now has access.

Sharing a run does not share its suite. With --answer-only the suite stays held out: the principal
sees prompts, and gets only the totals of a sealed, complete run, which you can read.`,
		Example: "  evidex share $RUN bob\n  evidex share suite.json carol --answer-only --max-runs 3",
		Args:    cobra.MinimumNArgs(1),
		RunE:    o.store.Run(env, o.run),
	}
	o.store.AddFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.answerOnly, "answer-only", false, "let them answer the suite without reading it")
	flags.Uint32Var(&o.maxRuns, "max-runs", 0, "with --answer-only, the most runs that each may open")
	return cmd
}

func (o *shareOptions) run(ctx context.Context, env *command.Env, c *client.Client, args []string) error {
	access := pb.Access_ACCESS_READ
	if o.answerOnly {
		access = pb.Access_ACCESS_ANSWER
	} else if o.maxRuns > 0 {
		return errors.New("--max-runs applies to a held-out suite; give --answer-only too")
	}
	return changeGrants(ctx, env, c, args, func(resource *pb.Resource, principal string) error {
		return c.Share(ctx, resource, &pb.Grant{Principal: principal, Access: access, MaxRuns: o.maxRuns})
	})
}

type unshareOptions struct {
	store connect.Store
}

// Unshare returns `evidex unshare`.
func Unshare(env *command.Env) *cobra.Command {
	var o unshareOptions
	cmd := &cobra.Command{
		Use:     "unshare (RUN | SUITE) PRINCIPAL...",
		Short:   "Take access to a run or suite away",
		Example: "  evidex unshare $RUN bob",
		Args:    cobra.MinimumNArgs(2),
		RunE:    o.store.Run(env, o.run),
	}
	o.store.AddFlags(cmd)
	return cmd
}

func (o *unshareOptions) run(ctx context.Context, env *command.Env, c *client.Client, args []string) error {
	return changeGrants(ctx, env, c, args, func(resource *pb.Resource, principal string) error {
		return c.Unshare(ctx, resource, principal)
	})
}

// changeGrants applies a change for each principal after the resource in args, and prints the grants.
func changeGrants(ctx context.Context, env *command.Env, c *client.Client, args []string, change func(*pb.Resource, string) error) error {
	resource, err := resolveResource(ctx, c, args[0])
	if err != nil {
		return err
	}
	for _, principal := range args[1:] {
		if err := change(resource, principal); err != nil {
			return err
		}
	}
	grants, err := c.Grants(ctx, resource)
	if err != nil {
		return err
	}
	text := "shared with nobody"
	if len(grants) > 0 {
		text = "shared with:"
	}
	for _, grant := range grants {
		text += fmt.Sprintf("\n  %s: %s", command.Printable(grant.GetPrincipal()), plainjson.EnumName(grant.GetAccess()))
		if grant.GetMaxRuns() > 0 {
			text += fmt.Sprintf(", at most %d runs", grant.GetMaxRuns())
		}
	}
	return env.Print(&pb.ListGrantsResponse{Grants: grants}, "%s", text)
}

func resolveResource(ctx context.Context, c *client.Client, name string) (*pb.Resource, error) {
	if evidence.ParseSuiteRef(name) == nil && isRunID(name) {
		id, err := connect.RunID(ctx, c, name)
		return &pb.Resource{Kind: &pb.Resource_RunId{RunId: id}}, err
	}
	ref, err := evidence.ResolveSuite(ctx, c, name)
	return &pb.Resource{Kind: &pb.Resource_Suite{Suite: ref}}, err
}

// isRunID reports whether an argument that may name a file or a run names a run.
func isRunID(arg string) bool {
	_, err := os.Stat(arg)
	return err != nil && !strings.ContainsAny(arg, `./\`)
}
