package action

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// Execution returns `evidex execution`.
func Execution(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "execution",
		Short:   "Use an authorization up, and record how its action ended",
		Example: "  evidex execution run $AUTHORIZATION -- ./deploy my-model",
	}
	cmd.AddCommand(executionRunCommand(env), executionStartCommand(env), executionFinishCommand(env))
	return cmd
}

type executionStartOptions struct {
	journal journalFlags
	action  binding
}

func executionStartCommand(env *command.Env) *cobra.Command {
	var o executionStartOptions
	cmd := &cobra.Command{
		Use:   "start AUTHORIZATION --action ACTION",
		Short: "Use an authorization up, and print the execution's index",
		Long: `Use an authorization up, and print the execution's index. Act only if this succeeds.

An authorization that is denied, used, expired, outdated or for something else exits with status 1.`,
		Example: "  evidex execution start $AUTHORIZATION --action 'deploy my-model'",
		Args:    cobra.ExactArgs(1),
		RunE:    o.journal.run(env, o.run),
	}
	o.journal.addFlags(cmd)
	o.action.addFlags(cmd, "action")
	o.action.require(cmd)
	return cmd
}

func (o *executionStartOptions) run(ctx context.Context, env *command.Env, j journalClient, args []string) error {
	action, err := o.action.digest()
	if err != nil {
		return err
	}
	entry, err := startExecution(ctx, env, j, args[0], action)
	if err != nil {
		return err
	}
	return printIndex(env, entry)
}

func startExecution(ctx context.Context, env *command.Env, j journalClient, authorization string, action receipt.Digest) (entry *pb.JournalEntry, err error) {
	request := &pb.StartExecutionRequest{ActionDigest: string(action)}
	if request.Authorization, err = parseIndex("an authorization", authorization); err != nil {
		return nil, err
	}
	if request.JournalId, err = j.id(ctx); err != nil {
		return nil, err
	}
	entry, err = j.StartExecution(ctx, request)
	return entry, executionFailure(env, err)
}

// executionFailure gives a refusal by the rules exit status 1.
func executionFailure(env *command.Env, err error) error {
	switch client.ReasonOf(err) {
	case reason.WrongWitness, reason.NotGranted, reason.WrongPrincipal, reason.WrongAction, reason.OutcomeFinal,
		reason.AuthorizationUsed, reason.AuthorizationExpired, reason.AuthorizationOutdated:
		return env.Failure(err)
	}
	return err
}

type executionFinishOptions struct {
	journal journalFlags
	result  command.Optional[string]
}

func executionFinishCommand(env *command.Env) *cobra.Command {
	var o executionFinishOptions
	cmd := &cobra.Command{
		Use:     "finish EXECUTION (succeeded | failed | unknown)",
		Short:   "Record how an execution ended",
		Long:    "Record how an execution ended. Until then it stays started. Succeeded and failed are final.",
		Example: "  evidex execution finish $EXECUTION succeeded --result deploy.log",
		Args:    cobra.ExactArgs(2),
		RunE:    o.journal.run(env, o.run),
	}
	o.journal.addFlags(cmd)
	cmd.Flags().Var(&o.result, "result", "record the digest of this `file`, such as a log")
	return cmd
}

func (o *executionFinishOptions) run(ctx context.Context, env *command.Env, j journalClient, args []string) (err error) {
	request := &pb.FinishExecutionRequest{State: pb.ExecutionState(pb.ExecutionState_value["EXECUTION_STATE_"+strings.ToUpper(args[1])])}
	if request.Execution, err = parseIndex("an execution", args[0]); err != nil {
		return err
	}
	if o.result.Given {
		digest, err := fileDigest(o.result.Value)
		if err != nil {
			return err
		}
		request.ResultDigest = string(digest)
	}
	if request.JournalId, err = j.id(ctx); err != nil {
		return err
	}
	entry, err := j.FinishExecution(ctx, request)
	if err != nil {
		return executionFailure(env, err)
	}
	return printEntry(env, entry)
}
