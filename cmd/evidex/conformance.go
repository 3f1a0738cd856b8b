package main

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/interop"
)

func init() { register(newConformanceCommand) }

func newConformanceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "conformance (--target ADDR | -- COMMAND...)",
		Short: "Test a server, a client or a validator against the protocol",
		Long: `Test a server against the protocol: a running one with --target, or one that COMMAND starts.

The levels tested are those that the server claims. A pattern is a case's name, in which * stands for
any text, or the id of a requirement. Exits 1 if a case fails, and 3 if too little ran to tell.`,
		Example: `  evidex conformance --target localhost:7341
  evidex conformance --level ledger --junit report.xml -- ./my-server --port {port}`,
		Args: commandAfterDash,
		RunE: testServer,
	}
	cmd.Flags().String("target", "", "test the server that listens at this `address`")
	cmd.Flags().Int("parallel", interop.DefaultParallel, "how many cases run at once")
	addDialFlags(cmd, "")
	cmd.Flags().Lookup("token-file").Usage = "read the tokens of up to three principals from this `file`, one on each line (default: $EVIDEX_TOKEN, with commas)"
	addSuiteFlags(cmd)

	clientCmd := &cobra.Command{
		Use:     "client -- COMMAND...",
		Short:   "Test a client or a bare validator through its adapter",
		Long:    "Test a client or a bare validator. COMMAND is its adapter, which answers each line of JSON with another.",
		Example: "  evidex conformance client --level client -- python3 adapter.py",
		Args:    commandAfterDash,
		RunE: func(cmd *cobra.Command, command []string) error {
			return runSuite(cmd, command, func(options interop.Options) (*interop.Report, error) {
				return interop.TestClient(cmd.Context(), command, options)
			})
		},
	}
	addSuiteFlags(clientCmd)
	cmd.AddCommand(clientCmd, newCaseListCommand(), newVectorsCommand(), newReferenceCommand(), newAdapterCommand())
	return cmd
}

func commandAfterDash(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
		return fmt.Errorf("%q is no subcommand; a command to start goes after --", args[0])
	}
	return nil
}

func addSuiteFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSlice("level", nil, "demand this `level` or feature, and test only it and those that it includes")
	flags.StringSlice("run", nil, "run only the cases that match this `pattern`")
	flags.StringSlice("skip", nil, "skip the cases that match this `pattern`")
	flags.String("known-failing", "", "expect failures of the patterns in this `file`, one on each line")
	flags.String("junit", "", "also write the report to this `file`, as JUnit XML")
	flags.Duration("timeout", interop.DefaultTimeout, "the most time for one case")
	flags.Duration("start-timeout", interop.DefaultStartTimeout, "the most time for COMMAND to get ready")
}

func testServer(cmd *cobra.Command, command []string) error {
	address := stringFlag(cmd, "target")
	if (address == "") == (len(command) == 0) {
		return usageError(cmd, errors.New("give either --target or, after --, a command that starts the server"))
	}
	return runSuite(cmd, command, func(options interop.Options) (*interop.Report, error) {
		if address == "" {
			return interop.TestCommand(cmd.Context(), command, options)
		}
		target, err := conformanceTarget(cmd, address)
		if err != nil {
			return nil, err
		}
		return interop.TestServer(cmd.Context(), target, options)
	})
}

func conformanceTarget(cmd *cobra.Command, address string) (interop.Target, error) {
	target := interop.Target{Address: address, Tokens: strings.Fields(strings.ReplaceAll(os.Getenv(tokenVariable("")), ",", " "))}
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return target, fmt.Errorf("%q is not a server's address; write host:port", address)
	}
	if target.TLS, err = clientTLS(cmd, ""); err != nil {
		return target, err
	}
	ip, _ := netip.ParseAddr(host)
	if local := host == "" || strings.EqualFold(host, "localhost") || ip.IsLoopback(); !local && target.TLS == nil && !boolFlag(cmd, "plaintext") {
		target.TLS = &tls.Config{}
	}
	if path := stringFlag(cmd, "token-file"); path != "" {
		if target.Tokens, err = readWordList(path); err == nil && len(target.Tokens) == 0 {
			err = fmt.Errorf("%s holds no token; write one on each line", path)
		}
	}
	return target, err
}

// readWordList returns the word on each line of a file, in which # starts a comment.
func readWordList(path string) ([]string, error) {
	const maxBytes = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(jsonfile.Text(file), maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s has more than 1 MiB; it should be a short list", path)
	}
	var list []string
	for i, line := range regexp.MustCompile(`\r\n?|\n`).Split(string(data), -1) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) > 1 {
			return nil, fmt.Errorf("%s:%d: the line has %d words; write one, and start a comment with #", path, i+1, len(words))
		}
		list = append(list, words...)
	}
	return list, nil
}

func suiteOptions(cmd *cobra.Command) (options interop.Options, err error) {
	// A flag is missing only where the command has no use for it, and zero is then the default.
	flags := cmd.Flags()
	options.Levels, _ = flags.GetStringSlice("level")
	options.Run, _ = flags.GetStringSlice("run")
	options.Skip, _ = flags.GetStringSlice("skip")
	options.Timeout, _ = flags.GetDuration("timeout")
	options.StartTimeout, _ = flags.GetDuration("start-timeout")
	options.Parallel, _ = flags.GetInt("parallel")
	if path := stringFlag(cmd, "known-failing"); path != "" {
		options.KnownFailing, err = readWordList(path)
	}
	return options, err
}

func runSuite(cmd *cobra.Command, command []string, test func(interop.Options) (*interop.Report, error)) error {
	options, err := suiteOptions(cmd)
	if err != nil {
		return err
	}
	report, err := test(options)
	if err != nil {
		return err
	}
	for _, result := range report.Cases {
		if result.Failure != nil {
			result.Failure.Rerun = rerunCommand(cmd, result.Name, command)
		}
	}
	if err := writeConformanceReport(cmd, report); err != nil {
		return err
	}
	switch {
	case report.Fails():
		return errFailed
	case report.Incomplete():
		return errIncomplete
	}
	return nil
}

func writeConformanceReport(cmd *cobra.Command, report *interop.Report) error {
	var err error
	if wantsJSON(cmd) {
		err = printJSON(cmd.OutOrStdout(), report)
	} else {
		err = report.WriteText(cmd.OutOrStdout())
	}
	path := stringFlag(cmd, "junit")
	if err != nil || path == "" {
		return err
	}
	var xml bytes.Buffer
	if err := report.WriteJUnit(&xml); err != nil {
		return err
	}
	return os.WriteFile(path, xml.Bytes(), 0o666)
}

// rerunCommand returns the command line that runs one case against the same target.
func rerunCommand(cmd *cobra.Command, name string, command []string) string {
	words := strings.Fields(cmd.CommandPath())
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "level", "run", "skip", "known-failing", "junit", "json":
		default:
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	if words = append(words, "--run", name); len(command) > 0 {
		words = append(append(words, "--"), command...)
	}
	for i, word := range words {
		if !plainShellWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

var plainShellWord = regexp.MustCompile(`^[\w./:=@+-]+$`)
