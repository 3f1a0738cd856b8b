package main

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
)

func TestReceiptVerifyChecksAnotherIssuersReceipt(t *testing.T) {
	t.Chdir(t.TempDir())
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	issued := time.Date(2026, 11, 2, 0, 0, 0, 0, time.UTC)
	jws, err := (&receipt.Receipt{
		ID: "urn:example:1", Issuer: "https://qa.invalid", IssuedAt: issued, ExpiresAt: issued.AddDate(0, 0, 2), Status: receipt.Pass,
		Profile:  receipt.Reference{ID: "theirs", Digest: receipt.Sum([]byte(`{"a":1,"b":2}`))},
		Claim:    receipt.Reference{ID: "c", Digest: receipt.Sum([]byte("it is overdue"))},
		Evidence: []receipt.Evidence{{Class: "ledger-entry", Digest: receipt.Sum(nil)}},
	}).Sign(key)
	if err != nil {
		t.Fatal(err)
	}
	jwk := fmt.Sprintf(`{"kty":"OKP","crv":"Ed25519","x":%q}`, base64.RawURLEncoding.EncodeToString(key.Public().(ed25519.PublicKey)))
	for name, content := range map[string]string{
		"r.jws": "\ufeff" + jws + "\r\n", "profile.json": `{"b": 2.0, "a": 1}`, "other.json": `{"a": 1}`, "key.json": jwk, "set.json": `{"keys":[` + jwk + `]}`,
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const all = "--issuer=https://qa.invalid --jwk=key.json --profile=profile.json --evidence-class=ledger-entry --at=2026-11-03"
	for _, c := range []struct {
		old, new string
		status   int
		want     string
	}{
		{"", "", 0, `"qualifies":true`},
		{"key.json", "set.json", 0, `"qualifies":true`},
		{"--jwk=key.json", "", 3, "TRUST_CONFIGURATION"},
		{"--profile=profile.json", "", 3, "PROFILE_NOT_SUPPLIED"},
		{"profile.json", "other.json", 1, "PROFILE_DIGEST_MISMATCH"},
		{"qa.invalid", "other.invalid", 1, "ISSUER_KEY_MISMATCH"},
		{"ledger-entry", "hearsay", 1, "EVIDENCE_CLASS_NOT_ACCEPTED"},
		{"11-03", "11-04", 1, "EXPIRED"},
		{"--at", "--action=pay --at", 1, "ACTION_BINDING_MISSING"},
		{"2026-11-03", "11/03/2026", 2, "write a date as"},
	} {
		args := append([]string{"receipt", "verify", "r.jws", "--json", "--data=.", "--proposition=it is overdue"}, strings.Fields(strings.Replace(all, c.old, c.new, 1))...)
		var out bytes.Buffer
		if status := execute(t.Context(), args, nil, &out, &out); status != c.status || !strings.Contains(out.String(), c.want) {
			t.Errorf("with %q for %q: status %d and %s, want %d and %s", c.new, c.old, status, &out, c.status, c.want)
		}
	}
}
