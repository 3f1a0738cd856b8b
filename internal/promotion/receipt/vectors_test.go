package receipt

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

type vectorReceipt struct {
	Compact string `json:"compact"`
	Text    string `json:"text"`
	Base64  string `json:"b64u"`
}

type vectorValue struct {
	JSON    jsontext.Value `json:"json"`
	Text    string         `json:"text"`
	ClaimID string         `json:"claim_id"`
	// A profile also has these.
	Conditions int      `json:"required_conditions"`
	Classes    []string `json:"evidence_classes"`
}

func (v vectorValue) digest(t *testing.T) Digest {
	if v.Text != "" {
		return Sum([]byte(v.Text))
	}
	if v.JSON == nil {
		return ""
	}
	return must(SumJSON(v.JSON))(t)
}

type vectorContext struct {
	Now         time.Time `json:"now"`
	InterDomain bool      `json:"inter_domain"`
	Trust       struct {
		Issuers map[string]struct {
			Keys     map[string]Key `json:"keys"`
			Profiles []string       `json:"profiles"`
		} `json:"issuers"`
	} `json:"trust"`
	Profiles        map[string]vectorValue `json:"profiles"`
	Proposition     vectorValue            `json:"proposition"`
	Action          vectorValue            `json:"action"`
	Context         vectorValue            `json:"context"`
	Nonce           string                 `json:"expected_nonce"`
	MaxSeconds      int                    `json:"max_validity_seconds"`
	HighConsequence bool                   `json:"high_consequence"`
	RequireAction   bool                   `json:"require_action_binding"`
	RequireContext  bool                   `json:"require_context_binding"`
	RequiresPass    bool                   `json:"policy_requires_pass"`
}

func (c vectorContext) verifier(t *testing.T) *Verifier {
	v := &Verifier{
		Now: c.Now, Issuers: map[string]Issuer{}, Profiles: map[string]Profile{},
		Claim:  Reference{ID: c.Proposition.ClaimID, Digest: c.Proposition.digest(t)},
		Action: c.Action.digest(t), RequireAction: c.RequireAction || c.HighConsequence,
		Context: c.Context.digest(t), RequireContext: c.RequireContext,
		Nonce: c.Nonce, MaxLifetime: time.Duration(c.MaxSeconds) * time.Second,
		AllowUnsigned: !c.InterDomain, StatusOnly: !c.RequiresPass,
	}
	for uri, issuer := range c.Trust.Issuers {
		accepted := Issuer{Profiles: issuer.Profiles}
		for kid, key := range issuer.Keys {
			accepted.Keys = append(accepted.Keys, Key{ID: kid, Public: key.Public})
		}
		v.Issuers[uri] = accepted
	}
	for id, p := range c.Profiles {
		v.Profiles[id] = Profile{Digest: p.digest(t), Empty: p.Conditions == 0, Classes: p.Classes}
	}
	return v
}

// TestOutsideVectors holds the verifier to the vectors of eqr00: to validity, status and qualifying,
// and also to the code of each finding that a vector names.
func TestOutsideVectors(t *testing.T) {
	var file struct {
		Vectors []struct {
			ID    string `json:"id"`
			Input struct {
				Context  vectorContext   `json:"context"`
				Receipt  *vectorReceipt  `json:"receipt"`
				Receipts []vectorReceipt `json:"receipts"`
			} `json:"input"`
			Expect map[string]any `json:"expect"`
		} `json:"vectors"`
	}
	if err := json.Unmarshal(must(os.ReadFile(testenv.Outside(t, "receipts", "eqr00_vectors.json")))(t), &file); err != nil {
		t.Fatal(err)
	}
	if len(file.Vectors) != 67 {
		t.Fatalf("read %d vectors, want 67", len(file.Vectors))
	}
	for _, vector := range file.Vectors {
		t.Run(vector.ID, func(t *testing.T) {
			if vector.Input.Receipt != nil {
				vector.Input.Receipts = []vectorReceipt{*vector.Input.Receipt}
			}
			var receipts [][]byte
			for _, r := range vector.Input.Receipts {
				receipts = append(receipts, append(must(decodeBase64(r.Base64))(t), r.Compact+r.Text...))
			}
			results := vector.Input.Context.verifier(t).VerifyAll(receipts)
			for path, want := range vector.Expect {
				checkExpectation(t, results, path, want)
			}
		})
	}
}

func checkExpectation(t *testing.T, results []*Result, path string, want any) {
	result := results[0]
	for i := range results {
		if rest, ok := strings.CutPrefix(path, fmt.Sprintf("r%d.", i)); ok {
			result, path = results[i], rest
		}
	}
	var got any
	switch path {
	case "receipt_validity":
		got = string(result.Validity)
	case "evaluation_status":
		if result.Status != "" {
			got = string(result.Status)
		}
	case "qualification.qualifies":
		if qualifies, asked := result.Qualifies(); asked {
			got = qualifies
		}
	case "superseded_by":
		got, want = fmt.Sprint(result.SupersededBy), fmt.Sprint(want)
	case "history.has_code":
		got, want = slices.ContainsFunc(results, func(r *Result) bool { return slices.Contains(codes(r), want.(string)) }), true
	case "refusals.has_code", "unverifiable.has_code", "policy.has_code", "notes.has_code":
		effect := map[string]Effect{"refusals": Invalidates, "unverifiable": Hinders, "policy": Disqualifies, "notes": Notes}[strings.TrimSuffix(path, ".has_code")]
		got, want = slices.ContainsFunc(result.Findings, func(f Finding) bool { return f.Code == want && f.Effect == effect }), true
	case "table1", "authorization", "integrity", "refusals", "unverifiable", "history.findings", "history.retained":
		return // These are the layout of eqr00's own output.
	default:
		t.Fatalf("the vector expects %s, which this test cannot check", path)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s\nfindings: %v", path, diff, result.Findings)
	}
}
