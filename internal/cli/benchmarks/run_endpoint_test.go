package benchmarks

import (
	"testing"

	"github.com/evidex-protocol/evidex/internal/formats/chat"
)

func TestWhichAddressesOwnAProvidersKey(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "https://gateway.example/openai/v1")
	for address, want := range map[string]bool{
		"https://api.openai.com/v1":             true,
		"https://EU.api.openai.com:443/v1":      true,
		"https://gateway.example/openai/v1/":    true,
		"http://api.openai.com/v1":              false,
		"https://api.openai.com.example/v1":     false,
		"https://api.openai.com@lab.example/v1": false,
		"https://myapi.openai.com/v1":           false,
		"https://api.anthropic.com":             false,
		"http://gateway.example/openai/v1":      false,
		"https://gateway.example:8443/v1":       false,
		"":                                      false,
	} {
		if got := ownsKey(chat.OpenAI, address); got != want {
			t.Errorf("%q: got %t", address, got)
		}
	}
}
