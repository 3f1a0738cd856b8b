package implement

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/interop"
)

// suiteFlags holds the flags that choose the cases, for a server or a client, and say where their report goes.
type suiteFlags struct {
	interop.Options
	knownFailing string
	junit, html  command.Output
	// cmd gives the command line, to repeat it for one case.
	cmd *cobra.Command
}

func (o *suiteFlags) addFlags(cmd *cobra.Command) {
	o.cmd = cmd
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Levels, "level", nil, "demand this `level` or feature, and test only it and those that it includes")
	flags.StringSliceVar(&o.Run, "run", nil, "run only the cases that match this `pattern`")
	flags.StringSliceVar(&o.Skip, "skip", nil, "skip the cases that match this `pattern`")
	flags.StringVar(&o.knownFailing, "known-failing", "", "expect failures of the patterns in this `file`, one on each line")
	flags.Var(&o.junit, "junit", "also write the report to this `file`, as JUnit XML")
	flags.Var(&o.html, "html", "also write the report to this `file`, as a page with a matrix of requirements")
	flags.DurationVar(&o.Timeout, "timeout", interop.DefaultTimeout, "the most time for one case")
	flags.DurationVar(&o.StartTimeout, "start-timeout", interop.DefaultStartTimeout, "the most time for COMMAND to get ready")
}

func (o *suiteFlags) run(env *command.Env, program []string, test func(interop.Options) (*interop.Report, error)) (err error) {
	options := o.Options
	options.Version = env.Version
	if o.knownFailing != "" {
		if options.KnownFailing, err = readWordList(o.knownFailing); err != nil {
			return err
		}
	}
	report, err := test(options)
	if err != nil {
		return err
	}
	for _, result := range report.Cases {
		if result.Failure != nil {
			result.Failure.Rerun = rerunCommand(o.cmd, result.Name, program)
		}
	}
	if err := o.write(env, report); err != nil {
		return err
	}
	switch {
	case report.Fails():
		return command.ErrFailed
	case report.Incomplete():
		return command.ErrIncomplete
	}
	return nil
}

func (o *suiteFlags) write(env *command.Env, report *interop.Report) error {
	var err error
	if env.JSON {
		err = command.WriteJSON(env.Out, report)
	} else {
		err = report.WriteText(env.Out)
	}
	if err == nil && o.junit != "" {
		err = env.WriteFile(string(o.junit), report.WriteJUnit)
	}
	if err == nil && o.html != "" {
		err = env.WriteFile(string(o.html), report.WriteHTML)
	}
	return err
}

// rerunCommand returns the command line that runs one case against the same target.
func rerunCommand(cmd *cobra.Command, name string, program []string) string {
	words := strings.Fields(cmd.CommandPath())
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "level", "run", "skip", "known-failing", "junit", "html", "json":
		default:
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	if words = append(words, "--run", name); len(program) > 0 {
		words = append(append(words, "--"), program...)
	}
	for i, word := range words {
		if !plainShellWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

var plainShellWord = regexp.MustCompile(`^[\w./:=@+-]+$`)
