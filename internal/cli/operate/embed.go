package operate

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/protocol/principal"
	"github.com/evidex-protocol/evidex/server"
)

type embedOptions struct {
	data connect.Folder
	as   string
}

// Embed returns `evidex embed`.
func Embed(env *command.Env) *cobra.Command {
	var o embedOptions
	cmd := &cobra.Command{
		Use:   "embed",
		Short: "Serve a data folder to the program that starts this, as Python's evidex.local does",
		Long: `Serve a data folder to the program that starts this, until standard input ends.

It prints one line of JSON: a loopback "address", the folder as "data", and a PEM "certificate" and
"key". Connect with TLS, trusting that certificate and presenting it too. The key is never on disk,
so no other program can call this server or pose as it.`,
		Example: "  evidex embed --data evidence",
		Args:    cobra.NoArgs,
		RunE:    env.Run(o.run),
	}
	o.data.AddFlag(cmd)
	cmd.Flags().StringVar(&o.as, "as", principal.Local, "the `principal` that the program acts as")
	return cmd
}

func (o *embedOptions) run(ctx context.Context, env *command.Env, _ []string) error {
	if err := principal.Check(o.as); err != nil {
		return fmt.Errorf("--as: %w", err)
	}
	local, err := (&connect.Database{Folder: o.data}).Config(env)
	if err == nil {
		local.DataDir, err = filepath.Abs(local.DataDir) // The program may change its working folder later.
	}
	if err == nil {
		err = connect.CheckNotOrphaned(local)
	}
	if err != nil {
		return err
	}
	certificate, key, err := selfSigned(o.as)
	if err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return err
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, ClientCAs: x509.NewCertPool(), ClientAuth: tls.RequireAndVerifyClientCert}
	config.ClientCAs.AddCert(pair.Leaf)
	faults := slog.New(slog.NewTextHandler(env.Err, &slog.HandlerOptions{Level: slog.LevelError}))
	local.TLS, local.Logger = config, faults
	s, err := server.Open(ctx, local)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return errors.Join(err, connect.Shutdown(s, 0))
	}

	// The system closes the pipe however the parent ends, so this process is never left behind.
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		_, _ = io.Copy(io.Discard, env.In)
	}()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.Serve(listener) })
	group.Go(func() error {
		return command.WriteJSON(env.Out, map[string]string{"address": listener.Addr().String(), "data": local.DataDir, "certificate": string(certificate), "key": string(key)})
	})
	<-ctx.Done()
	return errors.Join(connect.Shutdown(s, time.Second), group.Wait())
}

// selfSigned returns, in PEM, a certificate that is both the server's at 127.0.0.1 and the principal's.
// The key is ECDSA because gRPC's C core, which Python uses, does not offer Ed25519.
func selfSigned(name string) (certificate, key []byte, err error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	// It ends with the process, so no change of the clock need end it sooner.
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Unix(0, 0), NotAfter: time.Now().AddDate(100, 0, 0),
	}
	if certificate, err = x509.CreateCertificate(rand.Reader, template, template, private.Public(), private); err != nil {
		return nil, nil, err
	}
	if key, err = x509.MarshalPKCS8PrivateKey(private); err != nil {
		return nil, nil, err
	}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), nil
}
