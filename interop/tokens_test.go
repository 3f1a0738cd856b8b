package interop

import (
	"context"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/generate"
	"github.com/evidex-protocol/evidex/interop/internal/play"
	"github.com/evidex-protocol/evidex/server"
)

// withoutCredentials starts a server as `evidex serve` does on a new folder.
func withoutCredentials(t *testing.T) Target {
	t.Helper()
	s, err := server.Open(t.Context(), server.Config{DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Shutdown(context.WithoutCancel(t.Context())) })
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = s.Serve(listener) }() // The cases would show a failure.
	return Target{Address: listener.Addr().String()}
}

func TestACaseThatLacksAPrincipalIsSkipped(t *testing.T) {
	cases, err := generate.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	// With none, every case runs. More tokens can only change those that need some.
	var needy []string
	for _, k := range cases.Cases {
		if k.Role == catalog.Server && play.TokensNeeded(cases, k.Built()) > 0 {
			needy = append(needy, k.Name)
		}
	}
	withTokens, _ := reference(t)
	for tokens, advice := range []string{"exchange, ledger, scoring", "exchange, ledger, scoring", "three-principals", ""} {
		target, options := Target{Address: withTokens.Address, Tokens: withTokens.Tokens[:tokens]}, Options{Run: needy, Timeout: patience}
		if tokens == 0 {
			target, options.Run = withoutCredentials(t), nil
		}
		report := mustTest(t, target, options)
		lacked := slices.ContainsFunc(report.Cases, func(r Result) bool { return r.tokens > 0 })
		if report.Fails() || report.Passed == 0 || lacked != (advice != "") || lacked != (report.Advice != "") || !strings.Contains(report.Advice, advice) {
			t.Errorf("with %d tokens:\n%s", tokens, text(t, report))
		}
	}
}
