package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

func init() {
	register(newShareCommand)
	register(newUnshareCommand)
}

func newShareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "share (RUN | SUITE) [PRINCIPAL...]",
		Short: "Let other principals read a run or suite, or only answer a suite",
		Long: `Let other principals read a run or suite, or only answer a suite, and list who now has access.

Sharing a run does not share its suite. With --answer-only the suite stays held out: the principal
sees prompts, and gets only the totals of a sealed, complete run, which you can read.`,
		Example: "  evidex share $RUN bob\n  evidex share suite.json carol --answer-only --max-runs 3",
		Args:    cobra.MinimumNArgs(1),
	}
	cmd.Flags().Bool("answer-only", false, "let them answer the suite without reading it")
	cmd.Flags().Uint32("max-runs", 0, "with --answer-only, the most runs that each may open")
	return withStore(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		access := pb.Access_ACCESS_READ
		maxRuns, _ := cmd.Flags().GetUint32("max-runs")
		if boolFlag(cmd, "answer-only") {
			access = pb.Access_ACCESS_ANSWER
		} else if maxRuns > 0 {
			return errors.New("--max-runs applies to a held-out suite; give --answer-only too")
		}
		return changeGrants(cmd, c, args, func(resource *pb.Resource, principal string) error {
			return c.Share(cmd.Context(), resource, &pb.Grant{Principal: principal, Access: access, MaxRuns: maxRuns})
		})
	})
}

func newUnshareCommand() *cobra.Command {
	return withStore(&cobra.Command{
		Use:     "unshare (RUN | SUITE) PRINCIPAL...",
		Short:   "Take access to a run or suite away",
		Example: "  evidex unshare $RUN bob",
		Args:    cobra.MinimumNArgs(2),
	}, func(cmd *cobra.Command, c *client.Client, args []string) error {
		return changeGrants(cmd, c, args, func(resource *pb.Resource, principal string) error {
			return c.Unshare(cmd.Context(), resource, principal)
		})
	})
}

// changeGrants applies a change for each principal after the resource in args, and prints the grants.
func changeGrants(cmd *cobra.Command, c *client.Client, args []string, change func(*pb.Resource, string) error) error {
	resource, err := resolveResource(cmd, c, args[0])
	if err != nil {
		return err
	}
	for _, principal := range args[1:] {
		if err := change(resource, principal); err != nil {
			return err
		}
	}
	grants, err := c.Grants(cmd.Context(), resource)
	if err != nil {
		return err
	}
	text := "shared with nobody"
	if len(grants) > 0 {
		text = "shared with:"
	}
	for _, grant := range grants {
		text += fmt.Sprintf("\n  %s: %s", printable(grant.GetPrincipal()), plainjson.EnumName(grant.GetAccess()))
		if grant.GetMaxRuns() > 0 {
			text += fmt.Sprintf(", at most %d runs", grant.GetMaxRuns())
		}
	}
	return printResult(cmd, &pb.ListGrantsResponse{Grants: grants}, "%s", text)
}

func resolveResource(cmd *cobra.Command, c *client.Client, name string) (*pb.Resource, error) {
	if parseSuiteRef(name) == nil && isRunID(name) {
		return &pb.Resource{Kind: &pb.Resource_RunId{RunId: name}}, nil
	}
	ref, err := resolveSuite(cmd, c, name)
	return &pb.Resource{Kind: &pb.Resource_Suite{Suite: ref}}, err
}
