package receipt

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"golang.org/x/mod/sumdb/note"
)

// Key is an issuer's public key, under the `kid` by which its receipts name it.
type Key struct {
	ID     string
	Public ed25519.PublicKey
}

// NewKey names a public key by its RFC 7638 thumbprint, as Sign does.
func NewKey(public ed25519.PublicKey) Key {
	jwk := fmt.Sprintf(`{"crv":"Ed25519","kty":"OKP","x":%q}`, base64.RawURLEncoding.EncodeToString(public))
	return Key{ID: string(Sum([]byte(jwk))), Public: public}
}

// ParseKey reads a signed-note verifier key, so that the one key that a lab publishes serves for its
// checkpoints and its receipts.
func ParseKey(verifier string) (Key, error) {
	if _, err := note.NewVerifier(verifier); err != nil {
		return Key{}, errors.New("not a public key of the form NAME+ID+BASE64; `evidex key show` prints one")
	}
	key, err := base64.StdEncoding.DecodeString(strings.SplitN(verifier, "+", 3)[2])
	if err != nil {
		return Key{}, err
	}
	return NewKey(key[1:]), nil
}

// UnmarshalJSON reads a string for ParseKey, or a public Ed25519 JWK.
func (k *Key) UnmarshalJSON(data []byte) (err error) {
	var verifier string
	if json.Unmarshal(data, &verifier) == nil {
		*k, err = ParseKey(verifier)
		return err
	}
	var jwk jose.JSONWebKey
	if err := jwk.UnmarshalJSON(data); err != nil {
		return fmt.Errorf("not a JWK: %w", err)
	}
	public, ok := jwk.Key.(ed25519.PublicKey)
	if !ok {
		return errors.New(`not a public Ed25519 JWK; it needs "kty": "OKP", "crv": "Ed25519", an "x" and no "d"`)
	}
	if *k = NewKey(public); jwk.KeyID != "" {
		k.ID = jwk.KeyID
	}
	return nil
}
