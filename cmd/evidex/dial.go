package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
)

// addDialFlags adds the flags that say how to reach a server. A command that talks to a second
// server adds them again with a prefix, such as "from-".
func addDialFlags(cmd *cobra.Command, prefix string) {
	flags := cmd.Flags()
	flags.String(prefix+"token-file", "", "read the bearer token from this `file` (default: $"+tokenVariable(prefix)+")")
	flags.Bool(prefix+"tls", false, "use TLS on loopback too; any other address always has it")
	flags.String(prefix+"ca", "", "trust the certificates in this PEM `file`, not the system's")
	flags.String(prefix+"client-cert", "", "for mutual TLS, this client's PEM certificate `file`")
	flags.String(prefix+"client-key", "", "for mutual TLS, that certificate's PEM key `file`")
	flags.Bool(prefix+"plaintext", false, "use no TLS, even beyond loopback")
	cmd.MarkFlagsRequiredTogether(prefix+"client-cert", prefix+"client-key")
	for _, name := range []string{"tls", "ca", "client-cert"} {
		cmd.MarkFlagsMutuallyExclusive(prefix+"plaintext", prefix+name)
	}
}

// tokenVariable differs by prefix, so that one server's token is never sent to the other.
func tokenVariable(prefix string) string {
	return "EVIDEX_" + strings.ToUpper(strings.ReplaceAll(prefix, "-", "_")) + "TOKEN"
}

// dial returns a client of the server at address, by the flags that have the prefix.
func dial(cmd *cobra.Command, address, prefix string) (*client.Client, error) {
	options, err := dialOptions(cmd, prefix)
	if err != nil {
		return nil, err
	}
	return client.Dial(address, options)
}

func dialOptions(cmd *cobra.Command, prefix string) (client.Options, error) {
	config, err := clientTLS(cmd, prefix)
	if err != nil {
		return client.Options{}, err
	}
	token := strings.TrimSpace(os.Getenv(tokenVariable(prefix)))
	if path := stringFlag(cmd, prefix+"token-file"); path != "" {
		if token, err = readLine(path); err != nil {
			return client.Options{}, err
		}
	}
	return client.Options{Token: token, TLS: config, Plaintext: boolFlag(cmd, prefix+"plaintext")}, nil
}

// clientTLS returns nil if no flag asks for TLS.
func clientTLS(cmd *cobra.Command, prefix string) (*tls.Config, error) {
	ca, cert := stringFlag(cmd, prefix+"ca"), stringFlag(cmd, prefix+"client-cert")
	if ca == "" && cert == "" && !boolFlag(cmd, prefix+"tls") {
		return nil, nil
	}
	config := &tls.Config{}
	if ca != "" {
		var err error
		if config.RootCAs, err = readCertificates(ca); err != nil {
			return nil, err
		}
	}
	if cert != "" {
		pair, err := tls.LoadX509KeyPair(cert, stringFlag(cmd, prefix+"client-key"))
		if err != nil {
			return nil, fmt.Errorf("loading the client certificate %s: %w", cert, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func readCertificates(path string) (*x509.CertPool, error) {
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
