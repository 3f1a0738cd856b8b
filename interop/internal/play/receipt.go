package play

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

func init() {
	tree.Functions["$digest"] = func(text any, _ tree.Map) (any, error) { return string(receipt.Sum([]byte(asString(text)))), nil }
	tree.Functions["$jws"] = signPayload
	checks["receipt"] = checkReceipt
	checks["pause"] = pause
}

// signPayload signs a text with the other key of a `seed`, under the id of the key of `as`, if that is given.
func signPayload(payload any, options tree.Map) (any, error) {
	keyOf := func(seed any) ed25519.PrivateKey {
		entropy := sha256.Sum256([]byte(asString(seed)))
		return ed25519.NewKeyFromSeed(entropy[:])
	}
	named, ok := options["as"]
	if !ok {
		named = options["seed"]
	}
	encode := base64.RawURLEncoding.EncodeToString
	header := fmt.Appendf(nil, `{"alg":"EdDSA","kid":%q}`, receipt.NewKey(keyOf(named).Public().(ed25519.PublicKey)).ID)
	signed := encode(header) + "." + encode([]byte(asString(payload)))
	return signed + "." + encode(ed25519.Sign(keyOf(options["seed"]), []byte(signed))), nil
}

// checkReceipt verifies that `jws` is well formed and signed by one of the server's keys. It yields the
// payload, with its `lifetime` in seconds.
func checkReceipt(_ context.Context, p *Player, with tree.Map) (any, []string, error) {
	jws := asString(with["jws"])
	said, err := receipt.Parse([]byte(jws))
	if err != nil {
		return jws, []string{err.Error()}, nil //nolint:nilerr // The fault is the server's, not the runner's.
	}
	var issuer receipt.Issuer
	for _, published := range asList(tree.Get(p.target.Variables, "capabilities.public_keys")) {
		if key, err := receipt.ParseKey(asString(published)); err == nil {
			issuer.Keys = append(issuer.Keys, key)
		}
	}
	v := receipt.Verifier{Issuers: map[string]receipt.Issuer{said.Issuer: issuer}}
	if !v.Verify([]byte(jws)).Authentic {
		return jws, []string{"none of the server's public keys signed the receipt"}, nil
	}
	data, err := base64.RawURLEncoding.DecodeString(strings.Split(jws, ".")[1])
	if err != nil {
		return nil, nil, err
	}
	payload := tree.Map{"lifetime": said.ExpiresAt.Sub(said.IssuedAt).Seconds()}
	return payload, nil, json.Unmarshal(data, &payload)
}

// pause lets some `seconds` pass, for something to expire.
func pause(ctx context.Context, _ *Player, with tree.Map) (any, []string, error) {
	seconds, _ := with["seconds"].(float64)
	select {
	case <-time.After(time.Duration(seconds * float64(time.Second))):
	case <-ctx.Done():
	}
	return nil, nil, ctx.Err()
}
