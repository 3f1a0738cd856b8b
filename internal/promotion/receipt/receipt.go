// Package receipt issues and verifies Evidence Qualification Receipts: signed statements that some
// evidence met, violated or left open a profile's conditions for one proposition.
//
// The format is revision -00 of draft-watts-agent-evidence-boundary as the independent verifier
// eqr00 reads it. A receipt permits nothing, and this package decides no authorization. It does no
// I/O, so no address inside a receipt is ever opened.
package receipt

import (
	"crypto/ed25519"
	"fmt"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
)

// MaxBytes is the length of the longest receipt that is read.
const MaxBytes = 64 << 10

const (
	version = "1"
	hashAlg = "sha-256"
)

// Status is the three-valued result that a receipt states.
type Status string

// The statuses.
const (
	Pass          Status = "pass"
	Fail          Status = "fail"
	Indeterminate Status = "indeterminate"
)

// Receipt is what a receipt says. Empty optional members are left out of its payload.
type Receipt struct {
	ID        string
	Issuer    string
	IssuedAt  time.Time
	ExpiresAt time.Time
	Profile   Reference
	// Claim is the proposition.
	Claim   Reference
	Context Digest
	Action  Digest
	Status  Status
	// Contradictions are the evidence that blocks a pass. It is empty in a receipt that only counts them.
	Contradictions []Digest
	Evidence       []Evidence
	Nonce          string
	// Supersedes is the ID of the receipt that this one succeeds.
	Supersedes string
}

// Reference names a document and fixes its content.
type Reference struct {
	ID     string `json:"id"`
	Digest Digest `json:"digest"`
}

// Evidence describes one thing that was evaluated, without disclosing it.
type Evidence struct {
	Class  string
	Digest Digest
	// FreshUntil is when it becomes stale, or nil if it does not.
	FreshUntil *time.Time
	// Subject is the action or context that it is about, if any.
	Subject Digest
	// Item, if set, is the same for the evidence and its corrections, which are thereby used together.
	Item Digest
}

// Sign returns the receipt as a compact JWS, with its times cut to whole seconds. It refuses to sign
// what a verifier would call malformed.
func (r *Receipt) Sign(key ed25519.PrivateKey) (string, error) {
	payload, err := json.Marshal(r.members(), json.Deterministic(true))
	if err != nil {
		return "", fmt.Errorf("encode receipt %s: %w", r.ID, err)
	}
	var faults findings
	if decodePayload(payload, &faults); faults.any(Invalidates) {
		return "", fmt.Errorf("receipt %s is malformed: %s", r.ID, faults[0].Message)
	}
	signer, err := jose.NewSigner(jose.SigningKey{
		Algorithm: jose.EdDSA,
		Key:       jose.JSONWebKey{Key: key, KeyID: NewKey(key.Public().(ed25519.PublicKey)).ID},
	}, nil)
	if err != nil {
		return "", fmt.Errorf("sign receipt %s: %w", r.ID, err)
	}
	signed, err := signer.Sign(payload)
	if err != nil {
		return "", fmt.Errorf("sign receipt %s: %w", r.ID, err)
	}
	return signed.CompactSerialize()
}

func (r *Receipt) members() map[string]any {
	stamp := func(t time.Time) string { return t.UTC().Format(time.RFC3339) }
	evidence := make([]map[string]any, len(r.Evidence))
	for i, e := range r.Evidence {
		evidence[i] = map[string]any{"class": e.Class, "hash_alg": hashAlg, "digest": e.Digest}
		if e.FreshUntil != nil {
			evidence[i]["fresh_until"] = stamp(*e.FreshUntil)
		}
		for name, value := range map[string]Digest{"subject": e.Subject, "item": e.Item} {
			if value != "" {
				evidence[i][name] = value
			}
		}
	}
	members := map[string]any{
		"version":    version,
		"receipt_id": r.ID,
		"issuer":     r.Issuer,
		"issued_at":  stamp(r.IssuedAt),
		"expires_at": stamp(r.ExpiresAt),
		"profile":    map[string]any{"id": r.Profile.ID, "hash_alg": hashAlg, "digest": r.Profile.Digest},
		"claim":      map[string]any{"id": r.Claim.ID, "hash_alg": hashAlg, "digest": r.Claim.Digest},
		"evaluation": map[string]any{
			"status":                  r.Status,
			"requirements_satisfied":  r.Status == Pass,
			"blocking_contradictions": r.Contradictions,
		},
		"evidence": evidence,
	}
	for name, value := range map[string]string{
		"context_digest": string(r.Context), "action_digest": string(r.Action), "nonce": r.Nonce, "supersedes": r.Supersedes,
	} {
		if value != "" {
			members[name] = value
		}
	}
	return members
}
