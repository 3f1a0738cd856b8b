package policy

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
)

const (
	reviewed = `{"evidence":[{"class":"review"}],"id":"p","schema":"evidex.profile.v1","system":{"model":"m"}}`
	written  = `schema: evidex.policy.v1
rules:
  - name: release
    principals: [ann]
    actions: [deploy, {to: eu, model: m}]
    valid_for: 15m
    receipts:
      - profile: reviewed.json
`
)

func read(text string) (*Policy, error) {
	document, err := jsonfile.Read("policy.yaml", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return FromFile(document, func(name string) (*profile.Profile, error) {
		if name != "reviewed.json" {
			return nil, os.ErrNotExist
		}
		return profile.Parse([]byte(reviewed))
	})
}

func TestAProfilesFileIsPinnedByItsContent(t *testing.T) {
	p, err := read(written)
	if err != nil {
		t.Fatal(err)
	}
	need := p.Rules[0].Receipts[0]
	if need.Profile.Reference != (receipt.Reference{ID: "p", Digest: receipt.Sum([]byte(reviewed))}) ||
		need.Claim != receipt.Sum([]byte(`{"meets_profile":"p","system":{"model":"m"}}`)) || !slices.Equal(need.Classes, []string{"review"}) {
		t.Errorf("the requirement is %+v", need)
	}
	for action, want := range map[string]bool{"deploy": true, `{"model":"m","to":"eu"}`: true, "deploy ": false, `"deploy"`: false} {
		if got := p.Rules[0].covers("ann", receipt.Sum([]byte(action))); got != want {
			t.Errorf("the rule covers %s: %t", action, got)
		}
	}
}

func TestAFaultyPolicyNamesItsLineAndMember(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"policy.v1", "profile.v1", "policy.yaml:1: schema:"},
		{"[ann]", "['*']", "policy.yaml:4: rules[0].principals:"},
		{"[deploy,", "[7,", "policy.yaml:5: rules[0].actions[0]:"},
		{"valid_for: 15m", "any_action: true", "policy.yaml:5: rules[0].actions: either list them"},
		{"valid_for", "valid-for", "policy.yaml:6: rules[0].valid-for: there is no such field"},
		{"reviewed.json", "gone.json", "policy.yaml:8: rules[0].receipts[0].profile: file does not exist"},
		{"model: m", "model: 9007199254740993", "too large"},
	} {
		if _, err := read(strings.Replace(written, c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v, want %q", c.new, err, c.want)
		}
	}
}

// FuzzFromFile checks that a server reads back what is sent, and that no policy grants without a receipt.
func FuzzFromFile(f *testing.F) {
	f.Add(written)
	f.Add(written + "issuers: [{issuer: 'urn:x', keys: [{kty: OKP, crv: Ed25519, x: 11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo}]}]\n")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := read(text)
		if err != nil {
			return
		}
		if again, err := Parse(p.Canonical()); err != nil || !bytes.Equal(again.Canonical(), p.Canonical()) {
			t.Fatalf("%s does not read back: %v", p.Canonical(), err)
		}
		record, err := p.Decide(Request{Principal: "ann", Action: receipt.Sum([]byte("deploy")), Receipts: []string{text}})
		if err != nil || record.GetDecision() != pb.AuthorizationDecision_AUTHORIZATION_DECISION_DENIED {
			t.Fatalf("got %v, %v", record, err)
		}
	})
}
