package implement

import (
	"context"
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

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/interop"
)

type conformanceOptions struct {
	suite  suiteFlags
	server serverFlags
}

// serverFlags holds the flags that name a running server.
type serverFlags struct {
	dialer  connect.Dialer
	address string
}

func (o *serverFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.address, "target", "", "test the server that listens at this `address`")
	o.dialer.AddTLSFlags(cmd)
	cmd.Flags().StringVar(&o.dialer.TokenFile, "token-file", "", "read the tokens of up to three principals from this `file`, one on each line (default: $EVIDEX_TOKEN, with commas)")
}

// onServer calls running with the server that the flags name or, if a program is to start one, started.
func onServer[T any](o *serverFlags, program []string, running func(interop.Target) (*T, error), started func() (*T, error)) (*T, error) {
	if (o.address == "") == (len(program) == 0) {
		return nil, command.Usage(errors.New("give either --target or, after --, a command that starts the server"))
	}
	if o.address == "" {
		return started()
	}
	target, err := o.dialTarget(o.address)
	if err != nil {
		return nil, err
	}
	return running(target)
}

// Conformance returns `evidex conformance`.
func Conformance(env *command.Env) *cobra.Command {
	var o conformanceOptions
	cmd := &cobra.Command{
		Use:   "conformance (--target ADDR | -- COMMAND...)",
		Short: "Test a server, a client or a validator against the protocol",
		Long: `Test a server against the protocol: a running one with --target, or one that COMMAND starts.

The levels tested are those that the server claims. A pattern is a case's name, in which * stands for
any text, or the id of a requirement. Exits 1 if a case fails, and 3 if too little ran to tell.`,
		Example: `  evidex conformance --target localhost:7341
  evidex conformance --level ledger --junit report.xml -- ./my-server --port {port}`,
		Args: commandAfterDash,
		RunE: env.Run(o.run),
	}
	cmd.Flags().IntVar(&o.suite.Parallel, "parallel", interop.DefaultParallel, "how many cases run at once")
	o.server.addFlags(cmd)
	o.suite.addFlags(cmd)
	cmd.AddCommand(clientCommand(env), exploreCommand(env), listCommand(env), vectorsCommand(env), referenceServerCommand(env), referenceClientCommand(env))
	return cmd
}

func (o *conformanceOptions) run(ctx context.Context, env *command.Env, program []string) error {
	return o.suite.run(env, program, func(options interop.Options) (*interop.Report, error) {
		return onServer(&o.server, program,
			func(target interop.Target) (*interop.Report, error) { return interop.TestServer(ctx, target, options) },
			func() (*interop.Report, error) { return interop.TestCommand(ctx, program, options) })
	})
}

func (o *serverFlags) dialTarget(address string) (interop.Target, error) {
	target := interop.Target{Address: address, Tokens: strings.Fields(strings.ReplaceAll(os.Getenv(o.dialer.TokenVariable()), ",", " "))}
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return target, fmt.Errorf("%q is not a server's address; write host:port", address)
	}
	if target.TLS, err = o.dialer.TLSConfig(); err != nil {
		return target, err
	}
	ip, _ := netip.ParseAddr(host)
	if local := host == "" || strings.EqualFold(host, "localhost") || ip.IsLoopback(); !local && target.TLS == nil && !o.dialer.Plaintext {
		target.TLS = &tls.Config{}
	}
	if path := o.dialer.TokenFile; path != "" {
		if target.Tokens, err = readWordList(path); err == nil && len(target.Tokens) == 0 {
			err = fmt.Errorf("%s holds no token; write one on each line", path)
		}
	}
	return target, err
}

type clientOptions struct {
	suite suiteFlags
}

func clientCommand(env *command.Env) *cobra.Command {
	var o clientOptions
	cmd := &cobra.Command{
		Use:     "client -- COMMAND...",
		Short:   "Test a client or a bare validator through its adapter",
		Long:    "Test a client or a bare validator. COMMAND is its adapter, which answers each line of JSON with another.",
		Example: "  evidex conformance client --level client -- python3 adapter.py",
		Args:    commandAfterDash,
		RunE:    env.Run(o.run),
	}
	o.suite.addFlags(cmd)
	return cmd
}

func (o *clientOptions) run(ctx context.Context, env *command.Env, program []string) error {
	return o.suite.run(env, program, func(options interop.Options) (*interop.Report, error) {
		return interop.TestClient(ctx, program, options)
	})
}

func commandAfterDash(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
		return fmt.Errorf("%q is no subcommand; a command to start goes after --", args[0])
	}
	return nil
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
