package server

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"net"
	"testing"
	"time"

	"google.golang.org/grpc/codes"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// selfSigned returns a certificate for 127.0.0.1, and adds it to the pool.
func selfSigned(t *testing.T, name string, pool *x509.CertPool) []tls.Certificate {
	public, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(t, err)
	leaf, err := x509.ParseCertificate(der)
	check(t, err)
	pool.AddCert(leaf)
	return []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}
}

func TestMutualTLS(t *testing.T) {
	servers, clients := x509.NewCertPool(), x509.NewCertPool()
	dave, nameless := selfSigned(t, "dave", clients), selfSigned(t, "not a name", clients)
	l := startLab(t, Config{TLS: &tls.Config{Certificates: selfSigned(t, "lab", servers), ClientCAs: clients, ClientAuth: tls.RequireAndVerifyClientCert}})
	for name, test := range map[string]struct {
		certificates []tls.Certificate
		token, want  string
	}{
		"a certificate":      {dave, "", "dave"},
		"and a token":        {dave, "alice", "alice"},
		"and a wrong token":  {dave, "guess", ""},
		"no principal in it": {nameless, "", ""},
		"a stranger's":       {selfSigned(t, "dave", x509.NewCertPool()), "alice", ""},
		"none":               {nil, "alice", ""},
	} {
		c, err := client.Dial(l.address, client.Options{Token: test.token, MaxTries: 1, TLS: &tls.Config{RootCAs: servers, Certificates: test.certificates}})
		check(t, err)
		if capabilities, err := c.Capabilities(t.Context()); capabilities.GetPrincipal() != test.want {
			t.Errorf("%s: the caller is %q (%v), want %q", name, capabilities.GetPrincipal(), err, test.want)
		}
		check(t, c.Close())
	}
}

func TestOnlyLoopbackIsServedWithoutTokensAndTLS(t *testing.T) {
	none, some, secure := map[string]string{}, map[string]string{"t": "alice"}, &tls.Config{Certificates: selfSigned(t, "lab", x509.NewCertPool())}
	for name, test := range map[string]struct {
		config Config
		want   error
	}{
		"neither": {Config{Tokens: none}, ErrExposed}, "tokens": {Config{Tokens: some}, ErrExposed}, "TLS": {Config{Tokens: none, TLS: secure}, ErrExposed},
		"both": {Config{Tokens: some, TLS: secure}, nil}, "insecure": {Config{Tokens: none, Insecure: true}, nil},
	} {
		l := startLab(t, test.config)
		for _, ip := range []net.IP{nil, net.IPv4zero, net.IPv6unspecified, net.IPv4(192, 0, 2, 1)} {
			if err := l.CheckExposure(t.Context(), &net.TCPAddr{IP: ip}); !errors.Is(err, test.want) {
				t.Errorf("%s at %v: %v", name, ip, err)
			}
		}
		check(t, l.CheckExposure(t.Context(), &net.TCPAddr{IP: net.IPv6loopback}))
	}
}

func TestTokensTakeEffectWhileServing(t *testing.T) {
	l := startLab(t, Config{Tokens: map[string]string{}})
	if capabilities, _ := l.as(t, "").Capabilities(t.Context()); capabilities.GetPrincipal() != "local" {
		t.Fatalf("before any token, the caller is %q", capabilities.GetPrincipal())
	}
	token, secret, err := l.store.CreateToken(t.Context(), "alice", time.Time{})
	check(t, err)
	_, expired, err := l.store.CreateToken(t.Context(), "alice", time.Now().Add(-time.Second))
	check(t, err)
	alice := l.as(t, secret)
	watching := watch(t, alice, openWith(t, alice, plain("a", "")))
	_, err = watching.Recv()
	check(t, err)

	check(t, l.store.RevokeToken(t.Context(), token.ID))
	_, err = watching.Recv()
	wantRefusal(t, err, codes.Unauthenticated, reason.Unauthenticated)
	for _, secret := range []string{secret, expired, ""} {
		_, err := l.as(t, secret).Capabilities(t.Context())
		wantRefusal(t, err, codes.Unauthenticated, reason.Unauthenticated)
	}
}
