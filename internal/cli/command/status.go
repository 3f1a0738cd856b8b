package command

import (
	"fmt"

	"github.com/spf13/cobra"
)

// Status ends a command that did its work and has already said how that came out.
type Status int

func (s Status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Any other error means that the command could not run, and exits with 2.
const (
	ErrFailed     Status = 1 // rejected, failed or FAIL
	ErrIncomplete Status = 3 // incomplete or INDETERMINATE
)

// Failure explains an outcome that is a finding, and not an inability to run. It returns ErrFailed.
func (env *Env) Failure(err error) error {
	env.Notef("evidex: %v\n", err)
	return ErrFailed
}

type usageError struct{ error }

// Usage marks a run function's error as a fault of the command line, so that the usage is shown with it.
func Usage(err error) error { return usageError{err} }

// WithUsage adds a command's usage to an error.
func WithUsage(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s\nsee '%s --help'", err, cmd.UseLine(), cmd.CommandPath())
}
