package benchmarks

import (
	"context"
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/reflection"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/baseline"
	"github.com/evidex-protocol/evidex/internal/admission/engine"
	"github.com/evidex-protocol/evidex/internal/admission/system"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
)

const referenceName = "reference"

func builtinNames() []string {
	names := []string{referenceName}
	for _, b := range baseline.All() {
		names = append(names, b.Name)
	}
	return names
}

func builtinSystem(name string) (system.System, error) {
	if strings.EqualFold(name, referenceName) {
		return engine.New()
	}
	for _, b := range baseline.All() {
		if strings.EqualFold(name, b.Name) {
			return b, nil
		}
	}
	return nil, fmt.Errorf("--builtin: there is no system %q; use %s", name, strings.Join(builtinNames(), ", "))
}

type admissionServeOptions struct {
	listen  string
	builtin string
}

func admissionServeCommand(env *command.Env) *cobra.Command {
	var o admissionServeOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the reference engine as an AdmissionService",
		Long: `Serve the reference engine, or a baseline, as an AdmissionService.

It keeps its sessions in memory and checks no credentials, so it serves loopback only.`,
		Example: "  evidex admission serve --listen localhost:7342",
		Args:    cobra.NoArgs,
		RunE:    env.Run(o.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.listen, "listen", "127.0.0.1:7342", "serve at this `host:port`")
	flags.StringVar(&o.builtin, "builtin", referenceName, "serve the system of this `name`: "+strings.Join(builtinNames(), ", "))
	return cmd
}

func (o *admissionServeOptions) run(ctx context.Context, env *command.Env, _ []string) error {
	sys, err := builtinSystem(o.builtin)
	if err != nil {
		return err
	}
	if address, err := net.ResolveTCPAddr("tcp", o.listen); err == nil && !address.IP.IsLoopback() {
		return fmt.Errorf("--listen: %s is not on loopback, and this service checks no credentials; use 127.0.0.1", address)
	}
	addresses := map[string]string{}
	listener, err := connect.Listen(ctx, nil, "listen", o.listen, addresses)
	if err != nil {
		return err
	}
	s := grpc.NewServer()
	pb.RegisterAdmissionServiceServer(s, system.Service(sys))
	reflection.Register(s)
	defer context.AfterFunc(ctx, s.Stop)()
	if err := env.Print(addresses, "serving AdmissionService at %s", addresses["listen"]); err != nil {
		return err
	}
	if err := s.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}
