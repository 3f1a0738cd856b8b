package operate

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

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/server"
)

type serveOptions struct {
	database     connect.Database
	listen       string
	http         string
	admin        string
	logName      string
	tlsCert      string
	tlsKey       string
	clientCA     string
	insecure     bool
	rateLimit    float64
	storageLimit string
	maxStreams   int
	drain        time.Duration
	logLevel     string
}

// Serve returns `evidex serve`.
func Serve(env *command.Env) *cobra.Command {
	var o serveOptions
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
		RunE: env.Run(o.run),
	}
	o.database.AddFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.listen, "listen", "127.0.0.1:7341", "serve gRPC at this `host:port`")
	flags.StringVar(&o.http, "http", "", "also serve HTTP/JSON, with the same TLS and credentials, at this `host:port`")
	flags.StringVar(&o.admin, "admin", "", "serve /metrics, /healthz and /readyz, with no credentials, at this `host:port`")
	flags.StringVar(&o.logName, "log-name", "", "the `name` that a new store's checkpoints carry, such as your lab's domain (default: random)")
	flags.StringVar(&o.tlsCert, "tls-cert", "", "the server's PEM certificate `file`")
	flags.StringVar(&o.tlsKey, "tls-key", "", "that certificate's PEM key `file`")
	flags.StringVar(&o.clientCA, "client-ca", "", "require client certificates issued by one in this PEM `file`")
	flags.BoolVar(&o.insecure, "insecure", false, "serve beyond loopback even without TLS or tokens")
	flags.Float64Var(&o.rateLimit, "rate-limit", 0, "the `calls` a second that each principal may make (default: no limit)")
	flags.StringVar(&o.storageLimit, "storage-limit", "0", "the `size`, such as 20GiB, that each principal may store; 0 means no limit")
	flags.IntVar(&o.maxStreams, "max-streams", 64, "the most streams that each principal may have open")
	flags.DurationVar(&o.drain, "drain", 20*time.Second, "on shutdown, how long to wait for calls that have begun")
	flags.StringVar(&o.logLevel, "log-level", "info", "`debug` logs every call, info each refusal, and error each fault")
	o.database.AddKeyFlag(cmd)
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (o *serveOptions) run(ctx context.Context, env *command.Env, _ []string) error {
	config, err := o.config(env)
	if err != nil {
		return err
	}
	if err := connect.CheckNotOrphaned(config); err != nil {
		return err
	}
	s, err := server.Open(ctx, config)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	// The admin port stays up while gRPC drains, so that /readyz can say so.
	drained, finishDrain := context.WithCancel(context.Background())
	group.Go(func() error {
		<-ctx.Done()
		defer finishDrain()
		return connect.Shutdown(s, o.drain)
	})
	group.Go(func() error {
		addresses := map[string]string{}
		listener, err := connect.Listen(ctx, s, "listen", o.listen, addresses)
		if err != nil {
			return err
		}
		group.Go(func() error { return s.Serve(listener) })
		if o.http != "" {
			listener, err := connect.Listen(ctx, s, "http", o.http, addresses)
			if err != nil {
				return err
			}
			group.Go(func() error { return s.ServeJSON(listener) })
		}
		if o.admin != "" {
			listener, err := connect.Listen(ctx, nil, "admin", o.admin, addresses)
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
		return env.Print(addresses, "%s", line)
	})
	return group.Wait()
}

func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	web := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (o *serveOptions) config(env *command.Env) (server.Config, error) {
	config, err := o.database.Config(env)
	if err != nil {
		return config, err
	}
	config.LogName = o.logName
	config.Insecure = o.insecure
	config.CallsPerSecond = o.rateLimit
	config.MaxStreams = o.maxStreams
	if !(config.CallsPerSecond >= 0) || config.MaxStreams < 1 {
		return config, errors.New("--rate-limit cannot be negative, and --max-streams must be at least 1")
	}
	storage, err := humanize.ParseBytes(o.storageLimit)
	if config.StorageBytes = int64(storage); err != nil || config.StorageBytes < 0 {
		return config, errors.New("--storage-limit: write a size such as 500MB or 20GiB")
	}
	var level slog.Level
	if err := level.UnmarshalText([]byte(o.logLevel)); err != nil {
		return config, errors.New("--log-level: give debug, info or error")
	}
	config.Logger = slog.New(slog.NewJSONHandler(env.Err, &slog.HandlerOptions{Level: level}))
	config.TLS, err = o.tlsConfig()
	return config, err
}

// tlsConfig returns nil if no flag asks for TLS.
func (o *serveOptions) tlsConfig() (*tls.Config, error) {
	cert, clientCA := o.tlsCert, o.clientCA
	if cert == "" {
		if clientCA != "" {
			return nil, errors.New("--client-ca needs TLS; give --tls-cert and --tls-key too")
		}
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(cert, o.tlsKey)
	if err != nil {
		return nil, fmt.Errorf("loading the certificate %s: %w", cert, err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}}
	if clientCA != "" {
		config.ClientAuth = tls.RequireAndVerifyClientCert
		config.ClientCAs, err = connect.ReadCertificates(clientCA)
	}
	return config, err
}
