package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/evidex-protocol/evidex/server"
)

func init() { register(newServeCommand) }

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the reference server",
		Long: `Run the reference server until it is interrupted.

Until 'evidex token create' is used, it serves loopback only, and every caller is the principal
"local". Any other address needs TLS, and tokens or client certificates.`,
		Example: `  evidex serve
  evidex serve --http 127.0.0.1:7342
  evidex serve --listen :7341 --tls-cert server.pem --tls-key server.key --database postgres://evidex@db/evidex`,
		Args: cobra.NoArgs,
		RunE: serve,
	}
	flags := cmd.Flags()
	flags.String("listen", "127.0.0.1:7341", "serve gRPC at this `host:port`")
	flags.String("http", "", "also serve HTTP/JSON, with the same TLS and credentials, at this `host:port`")
	flags.String("admin", "", "serve /metrics, /healthz and /readyz, with no credentials, at this `host:port`")
	addDatabaseFlags(cmd)
	addKeyFlag(cmd)
	flags.String("log-name", "", "the `name` that a new store's checkpoints carry, such as your lab's domain (default: random)")
	flags.String("tls-cert", "", "the server's PEM certificate `file`")
	flags.String("tls-key", "", "that certificate's PEM key `file`")
	flags.String("client-ca", "", "require client certificates issued by one in this PEM `file`")
	flags.Bool("insecure", false, "serve beyond loopback even without TLS or tokens")
	flags.Float64("rate-limit", 0, "the `calls` a second that each principal may make (default: no limit)")
	flags.String("storage-limit", "0", "the `size`, such as 20GiB, that each principal may store; 0 means no limit")
	flags.Int("max-streams", 64, "the most streams that each principal may have open")
	flags.Duration("drain", 20*time.Second, "on shutdown, how long to wait for calls that have begun")
	flags.String("log-level", "info", "`debug` logs every call, info each refusal, and error each fault")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func serve(cmd *cobra.Command, _ []string) error {
	config, err := serveConfig(cmd)
	if err != nil {
		return err
	}
	s, err := server.Open(cmd.Context(), config)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(cmd.Context())
	// The admin port stays up while gRPC drains, so that /readyz can say so.
	drained, finishDrain := context.WithCancel(context.Background())
	group.Go(func() error {
		<-ctx.Done()
		defer finishDrain()
		patience, _ := cmd.Flags().GetDuration("drain")
		return shutdown(s, patience)
	})
	group.Go(func() error {
		addresses := map[string]string{}
		listener, err := listen(cmd, s, "listen", addresses)
		if err != nil {
			return err
		}
		group.Go(func() error { return s.Serve(listener) })
		if stringFlag(cmd, "http") != "" {
			listener, err := listen(cmd, s, "http", addresses)
			if err != nil {
				return err
			}
			group.Go(func() error { return s.ServeJSON(listener) })
		}
		if stringFlag(cmd, "admin") != "" {
			listener, err := listen(cmd, nil, "admin", addresses)
			if err != nil {
				return err
			}
			group.Go(func() error { return serveHTTP(drained, listener, s.AdminHandler()) })
		}
		line := "serving gRPC at " + addresses["listen"]
		if addresses["http"] != "" {
			line += ", HTTP/JSON at " + addresses["http"]
		}
		if addresses["admin"] != "" {
			line += ", metrics at " + addresses["admin"]
		}
		return printResult(cmd, addresses, "%s", line)
	})
	return group.Wait()
}

// listen opens the address that a flag gives, and notes where that is. If there is a server, the
// address must be safe for it.
func listen(cmd *cobra.Command, s *server.Server, flag string, addresses map[string]string) (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", stringFlag(cmd, flag))
	if err != nil {
		return nil, fmt.Errorf("--%s: %w; write host:port", flag, err)
	}
	if s != nil {
		if err := s.CheckExposure(cmd.Context(), address); errors.Is(err, server.ErrExposed) {
			return nil, fmt.Errorf("%w; run 'evidex token create' and give --tls-cert and --tls-key, or give --insecure", err)
		} else if err != nil {
			return nil, err
		}
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --%s", err, flag)
	}
	addresses[flag] = listener.Addr().String()
	return listener, nil
}

func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	web := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func serveConfig(cmd *cobra.Command) (server.Config, error) {
	config, err := serverConfig(cmd)
	if err != nil {
		return config, err
	}
	config.Insecure = boolFlag(cmd, "insecure")
	config.CallsPerSecond, _ = cmd.Flags().GetFloat64("rate-limit")
	config.MaxStreams, _ = cmd.Flags().GetInt("max-streams")
	if !(config.CallsPerSecond >= 0) || config.MaxStreams < 1 {
		return config, errors.New("--rate-limit cannot be negative, and --max-streams must be at least 1")
	}
	storage, err := humanize.ParseBytes(stringFlag(cmd, "storage-limit"))
	if config.StorageBytes = int64(storage); err != nil || config.StorageBytes < 0 {
		return config, errors.New("--storage-limit: write a size such as 500MB or 20GiB")
	}
	var level slog.Level
	if err := level.UnmarshalText([]byte(stringFlag(cmd, "log-level"))); err != nil {
		return config, errors.New("--log-level: give debug, info or error")
	}
	config.Logger = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
	config.TLS, err = serverTLS(cmd)
	return config, err
}

// serverTLS returns nil if no flag asks for TLS.
func serverTLS(cmd *cobra.Command) (*tls.Config, error) {
	cert, clientCA := stringFlag(cmd, "tls-cert"), stringFlag(cmd, "client-ca")
	if cert == "" {
		if clientCA != "" {
			return nil, errors.New("--client-ca needs TLS; give --tls-cert and --tls-key too")
		}
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(cert, stringFlag(cmd, "tls-key"))
	if err != nil {
		return nil, fmt.Errorf("loading the certificate %s: %w", cert, err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}}
	if clientCA != "" {
		config.ClientAuth = tls.RequireAndVerifyClientCert
		config.ClientCAs, err = readCertificates(clientCA)
	}
	return config, err
}
