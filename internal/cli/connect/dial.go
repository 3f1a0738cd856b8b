package connect

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// Dialer holds the flags that say how to reach a server.
type Dialer struct {
	TokenFile                 string
	TLS, Plaintext            bool
	CA, ClientCert, ClientKey string

	prefix string
}

// AddFlags adds the flags. A command that talks to a second server has another Dialer, with a prefix
// such as "from-".
func (d *Dialer) AddFlags(cmd *cobra.Command, prefix string) {
	d.prefix = prefix
	d.AddTLSFlags(cmd)
	cmd.Flags().StringVar(&d.TokenFile, prefix+"token-file", "", "read the bearer token from this `file` (default: $"+d.TokenVariable()+")")
}

// AddTLSFlags adds all the flags but the token's.
func (d *Dialer) AddTLSFlags(cmd *cobra.Command) {
	flags, prefix := cmd.Flags(), d.prefix
	flags.BoolVar(&d.TLS, prefix+"tls", false, "use TLS on loopback too; any other address always has it")
	flags.StringVar(&d.CA, prefix+"ca", "", "trust the certificates in this PEM `file`, not the system's")
	flags.StringVar(&d.ClientCert, prefix+"client-cert", "", "for mutual TLS, this client's PEM certificate `file`")
	flags.StringVar(&d.ClientKey, prefix+"client-key", "", "for mutual TLS, that certificate's PEM key `file`")
	flags.BoolVar(&d.Plaintext, prefix+"plaintext", false, "use no TLS, even beyond loopback")
	cmd.MarkFlagsRequiredTogether(prefix+"client-cert", prefix+"client-key")
	for _, name := range []string{"tls", "ca", "client-cert"} {
		cmd.MarkFlagsMutuallyExclusive(prefix+"plaintext", prefix+name)
	}
}

// TokenVariable differs by prefix, so that one server's token is never sent to the other.
func (d *Dialer) TokenVariable() string {
	return "EVIDEX_" + strings.ToUpper(strings.ReplaceAll(d.prefix, "-", "_")) + "TOKEN"
}

// Dial returns a client of the server at address.
func (d *Dialer) Dial(address string) (*client.Client, error) {
	options, err := d.Options()
	if err != nil {
		return nil, err
	}
	return client.Dial(address, options)
}

// Options reads the token and the certificates.
func (d *Dialer) Options() (client.Options, error) {
	config, err := d.TLSConfig()
	if err != nil {
		return client.Options{}, err
	}
	token := strings.TrimSpace(os.Getenv(d.TokenVariable()))
	if d.TokenFile != "" {
		if token, err = readLine(d.TokenFile); err != nil {
			return client.Options{}, err
		}
	}
	return client.Options{Token: token, TLS: config, Plaintext: d.Plaintext}, nil
}

// TLSConfig returns nil if no flag asks for TLS.
func (d *Dialer) TLSConfig() (*tls.Config, error) {
	if d.CA == "" && d.ClientCert == "" && !d.TLS {
		return nil, nil
	}
	config := &tls.Config{}
	if d.CA != "" {
		var err error
		if config.RootCAs, err = ReadCertificates(d.CA); err != nil {
			return nil, err
		}
	}
	if d.ClientCert != "" {
		pair, err := tls.LoadX509KeyPair(d.ClientCert, d.ClientKey)
		if err != nil {
			return nil, fmt.Errorf("loading the client certificate %s: %w", d.ClientCert, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// ReadCertificates reads a PEM file.
func ReadCertificates(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no certificate; give a PEM file", path)
	}
	return pool, nil
}

// readLine returns the content of a file that holds one word, such as a token or a key.
func readLine(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(jsonfile.Text(file), 1<<16))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	words := strings.Fields(string(data))
	if len(words) != 1 {
		return "", fmt.Errorf("%s holds %d words; it must hold one, alone on its line", path, len(words))
	}
	return words[0], nil
}

// Advice says what to do about a failure whose message comes from the transport or the store.
func Advice(err error) string {
	e, ok := errors.AsType[*client.Error](err)
	switch {
	case errors.Is(err, store.ErrNoStore):
		return "\nthe first command that stores something makes a store, and so does 'evidex key create'"
	case ok && e.Code == codes.Unavailable && e.Reason == "":
		return "\ncheck that a server listens at that address, and that --tls, --ca or --plaintext matches it"
	case ok && e.Code == codes.Unauthenticated:
		return "\nset EVIDEX_TOKEN, or give --token-file, to a token from 'evidex token create'"
	}
	return ""
}
