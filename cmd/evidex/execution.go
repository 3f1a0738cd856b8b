package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

func init() { register(newExecutionCommand) }

func newExecutionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "execution",
		Short:   "Use an authorization up, and record how its action ended",
		Example: "  evidex execution run $AUTHORIZATION -- ./deploy my-model",
	}
	start := &cobra.Command{
		Use:   "start AUTHORIZATION --action ACTION",
		Short: "Use an authorization up, and print the execution's index",
		Long: `Use an authorization up, and print the execution's index. Act only if this succeeds.

An authorization that is denied, used, expired, outdated or for something else exits with status 1.`,
		Example: "  evidex execution start $AUTHORIZATION --action 'deploy my-model'",
		Args:    cobra.ExactArgs(1),
	}
	addBindingFlags(start, "action")
	requireAction(start)

	finish := &cobra.Command{
		Use:     "finish EXECUTION (succeeded | failed | unknown)",
		Short:   "Record how an execution ended",
		Long:    "Record how an execution ended. Until then it stays started. Succeeded and failed are final.",
		Example: "  evidex execution finish $EXECUTION succeeded --result deploy.log",
		Args:    cobra.ExactArgs(2),
	}
	finish.Flags().String("result", "", "record the digest of this `file`, such as a log")

	run := &cobra.Command{
		Use:   "run AUTHORIZATION -- COMMAND...",
		Short: "Start an execution, run its command, and record the outcome",
		Long: `Start an execution, run its command, and record the outcome.

The action is the command's words, joined by spaces, so nothing runs but what was authorized. Status 0
is recorded as succeeded; another as failed, which exits with 1; death by a signal as unknown, with 3.`,
		Example: "  evidex execution run $AUTHORIZATION -- ./deploy my-model",
		Args:    cobra.MinimumNArgs(2),
	}
	cmd.AddCommand(withJournal(start, startCommand), withJournal(finish, finishCommand), withJournal(run, runAuthorized))
	return cmd
}

func startCommand(cmd *cobra.Command, j journalClient, args []string) error {
	action, err := binding(cmd, "action")
	if err != nil {
		return err
	}
	entry, err := startExecution(cmd, j, args[0], action)
	if err != nil {
		return err
	}
	return printIndex(cmd, entry)
}

func startExecution(cmd *cobra.Command, j journalClient, authorization string, action receipt.Digest) (entry *pb.JournalEntry, err error) {
	request := &pb.StartExecutionRequest{ActionDigest: string(action)}
	if request.Authorization, err = parseIndex("an authorization", authorization); err != nil {
		return nil, err
	}
	if request.JournalId, err = j.id(); err != nil {
		return nil, err
	}
	entry, err = j.StartExecution(cmd.Context(), request)
	return entry, executionFailure(cmd, err)
}

// executionFailure gives a refusal by the rules exit status 1.
func executionFailure(cmd *cobra.Command, err error) error {
	switch client.ReasonOf(err) {
	case reason.WrongWitness, reason.NotGranted, reason.WrongPrincipal, reason.WrongAction, reason.OutcomeFinal,
		reason.AuthorizationUsed, reason.AuthorizationExpired, reason.AuthorizationOutdated:
		return failure(cmd, err)
	}
	return err
}

func finishCommand(cmd *cobra.Command, j journalClient, args []string) (err error) {
	request := &pb.FinishExecutionRequest{State: pb.ExecutionState(pb.ExecutionState_value["EXECUTION_STATE_"+strings.ToUpper(args[1])])}
	if request.Execution, err = parseIndex("an execution", args[0]); err != nil {
		return err
	}
	if cmd.Flags().Changed("result") {
		digest, err := fileDigest(stringFlag(cmd, "result"))
		if err != nil {
			return err
		}
		request.ResultDigest = string(digest)
	}
	if request.JournalId, err = j.id(); err != nil {
		return err
	}
	entry, err := j.FinishExecution(cmd.Context(), request)
	if err != nil {
		return executionFailure(cmd, err)
	}
	return printEntry(cmd, entry)
}

func runAuthorized(cmd *cobra.Command, j journalClient, args []string) error {
	words := args[1:]
	if slices.ContainsFunc(words, func(word string) bool { return word == "" || strings.ContainsFunc(word, unicode.IsSpace) }) {
		return errors.New("a word of the command is empty or holds a space, so its action would be ambiguous; put it in a script, or use 'evidex execution start'")
	}
	if _, err := exec.LookPath(words[0]); err != nil { // Found now, the fault costs no authorization.
		return err
	}
	started, err := startExecution(cmd, j, args[0], receipt.Sum([]byte(strings.Join(words, " "))))
	if err != nil {
		return err
	}
	// An interrupt is left to reach the command by itself, and the outcome is recorded all the same.
	ctx := context.WithoutCancel(cmd.Context())
	action := exec.CommandContext(ctx, words[0], words[1:]...) //nolint:gosec // Running the user's command is the point.
	action.Stdin, action.Stdout, action.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	if wantsJSON(cmd) {
		action.Stdout = cmd.ErrOrStderr()
	}
	state, status := pb.ExecutionState_EXECUTION_STATE_SUCCEEDED, error(nil)
	if err := action.Run(); err != nil {
		cmd.PrintErrf("evidex: %s: %v\n", words[0], err)
		state, status = pb.ExecutionState_EXECUTION_STATE_FAILED, errFailed
		if ended := action.ProcessState; ended != nil && ended.ExitCode() <= 0 { // A signal, or its output was lost.
			state, status = pb.ExecutionState_EXECUTION_STATE_UNKNOWN, errIncomplete
		}
	}
	entry, err := j.FinishExecution(ctx, &pb.FinishExecutionRequest{JournalId: started.GetJournalId(), Execution: started.GetIndex(), State: state})
	if err != nil {
		return fmt.Errorf("%w\nthe command ran; record that with: evidex execution finish %d %s", err, started.GetIndex(), plainjson.EnumName(state))
	}
	return cmp.Or(printEntry(cmd, entry), status)
}
