package credential

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// fake makes the body of a made-up secret at run time, so that this file trips no scanner.
func fake(n int) string { return strings.Repeat("A1B2C3D4", 8)[:n] }

func TestFindNamesEachShape(t *testing.T) {
	for text, kind := range map[string]string{
		"-----BEGIN OPENSSH " + "PRIVATE KEY-----":           "a private key",
		"id AKIA" + fake(16):                                 "an AWS access key",
		"api_key=sk-ant-api03-" + fake(40):                   "an Anthropic API key",
		"use sk-proj-" + fake(40):                            "an OpenAI API key",
		"ghp_" + fake(36):                                    "a GitHub token",
		"glpat-" + fake(20):                                  "a GitLab token",
		"hf_" + fake(34):                                     "a Hugging Face token",
		"AIza" + fake(35):                                    "a Google API key",
		"xoxb-" + fake(24):                                   "a Slack token",
		"sk_live_" + fake(24):                                "a Stripe key",
		"eyJ" + fake(12) + ".eyJ" + fake(12) + "." + fake(9): "a JSON Web Token",
		"postgres://app:" + fake(9) + "@db.example/x":        "a password in a URL",
		"Authorization: Bearer " + fake(24):                  "an authorization header",
		`{"Password": "` + fake(10) + `"}`:                   "a password or key",
	} {
		if got := Find(text); len(got) != 1 || got[0].Kind != kind {
			t.Errorf("Find(%q) = %v, want one match: %s", text, got, kind)
		}
	}
}

func TestFindPassesOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"The key issuer revoked the token, and the password was reset.",
		"risk-assessment-of-the-new-release-2024",
		"password: REDACTED_VALUE", "api_key=${API_KEY_2}", "postgres://app:$PASSWORD@db/x",
		"a basic misunderstanding_of_authority", "https://example.org:8443/a@b",
		"sha256:" + strings.Repeat("9f", 32),
	} {
		if got := Find(text); got != nil {
			t.Errorf("Find(%q) = %v, want none", text, got)
		}
	}
}

func TestFindOrdersMatchesByPosition(t *testing.T) {
	want := []Match{{"a GitHub token", 0, 40}, {"an AWS access key", 41, 61}}
	if diff := cmp.Diff(want, Find("ghp_"+fake(36)+" AKIA"+fake(16))); diff != "" {
		t.Error(diff)
	}
}
