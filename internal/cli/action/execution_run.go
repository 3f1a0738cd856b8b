package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

type executionRunOptions struct {
	journal journalFlags
}

func executionRunCommand(env *command.Env) *cobra.Command {
	var o executionRunOptions
	cmd := &cobra.Command{
		Use:   "run AUTHORIZATION -- COMMAND...",
		Short: "Start an execution, run its command, and record the outcome",
		Long: `Start an execution, run its command, and record the outcome.

The action is the command's words, joined by spaces, so nothing runs but what was authorized. Status 0
is recorded as succeeded; another as failed, which exits with 1; death by a signal as unknown, with 3.
A signal to evidex is passed on to the command, which is killed ten seconds later or at a second signal.
The outcome is then unknown, whatever its status.`,
		Example: "  evidex execution run $AUTHORIZATION -- ./deploy my-model",
		Args:    cobra.MinimumNArgs(2),
		RunE:    o.journal.run(env, o.run),
	}
	o.journal.addFlags(cmd)
	return cmd
}

func (o *executionRunOptions) run(ctx context.Context, env *command.Env, j journalClient, args []string) error {
	words := args[1:]
	if slices.ContainsFunc(words, func(word string) bool { return word == "" || strings.ContainsFunc(word, unicode.IsSpace) }) {
		return errors.New("a word of the command is empty or holds a space, so its action would be ambiguous; put it in a script, or use 'evidex execution start'")
	}
	if _, err := exec.LookPath(words[0]); err != nil { // Found now, the fault costs no authorization.
		return err
	}
	// From here on a signal is the command's to get, however many there are, and the outcome is recorded.
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	started, err := startExecution(ctx, env, j, args[0], receipt.Sum([]byte(strings.Join(words, " "))))
	if err != nil {
		return err
	}
	action := exec.Command(words[0], words[1:]...) //nolint:gosec // Running the user's command is the point.
	action.Stdin, action.Stdout, action.Stderr = env.In, env.ExactOut(), env.Err
	if env.JSON {
		action.Stdout = env.Err
	}
	state, status := pb.ExecutionState_EXECUTION_STATE_SUCCEEDED, error(nil)
	if stopped, err := supervise(action, signals); stopped != nil {
		env.Notef("evidex: %s was stopped (%v), and may have done part of its work\n", words[0], stopped)
		state, status = pb.ExecutionState_EXECUTION_STATE_UNKNOWN, command.ErrIncomplete
	} else if err != nil {
		env.Notef("evidex: %s: %v\n", words[0], err)
		state, status = pb.ExecutionState_EXECUTION_STATE_FAILED, command.ErrFailed
		if ended := action.ProcessState; ended != nil && ended.ExitCode() <= 0 { // A signal, or its output was lost.
			state, status = pb.ExecutionState_EXECUTION_STATE_UNKNOWN, command.ErrIncomplete
		}
	}
	entry, err := j.FinishExecution(ctx, &pb.FinishExecutionRequest{JournalId: started.GetJournalId(), Execution: started.GetIndex(), State: state})
	if err != nil {
		return fmt.Errorf("%w\nthe command ran; record that with: evidex execution finish %d %s", err, started.GetIndex(), plainjson.EnumName(state))
	}
	return cmp.Or(printEntry(env, entry), status)
}
