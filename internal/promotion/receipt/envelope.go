package receipt

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/base/canonical"
)

// envelope is a receipt as it travels: a compact JWS or, with no header, a bare payload.
type envelope struct {
	header    map[string]jsontext.Value
	payload   []byte
	signed    []byte
	signature []byte
}

func openEnvelope(data []byte, found *findings) (e envelope, ok bool) {
	if len(data) > MaxBytes {
		found.refuse("INPUT_FORM", "a receipt has at most %d bytes, and this has more", MaxBytes)
		return e, false
	}
	if bytes.ContainsRune(data, '{') {
		return envelope{payload: data}, true
	}
	if err := e.readJWS(string(data)); err != nil {
		found.refuse("JWS_FORM", "not a compact JWS: %v", err)
		return e, false
	}
	return e, true
}

func (e *envelope) readJWS(compact string) error {
	var header []byte
	parts := strings.Split(compact, ".")
	if len(parts) != 3 {
		return errors.New("it is not three parts joined by dots")
	}
	for i, decoded := range []*[]byte{&header, &e.payload, &e.signature} {
		var err error
		if *decoded, err = decodeBase64(parts[i]); err != nil {
			return fmt.Errorf("part %d: %w", i+1, err)
		}
	}
	if _, err := canonical.JSON(header); err != nil {
		return fmt.Errorf("the header is not strict JSON: %w", err)
	}
	if e.header = readObject("", header, new(findings)).members; e.header == nil {
		return errors.New("the header is not an object")
	}
	e.signed = []byte(parts[0] + "." + parts[1])
	return nil
}

// authenticate reports whether the issuer that the payload names is known to have made it. The key
// comes from local trust alone: one that the header carries or points to is never used.
func (v *Verifier) authenticate(e envelope, issuer string, found *findings) bool {
	if e.header == nil {
		if v.AllowUnsigned {
			found.add(Notes, "INTRA_DOMAIN_UNPROTECTED", "the receipt is unsigned, which is allowed here")
		} else {
			found.refuse("NOT_INTEGRITY_PROTECTED", "the receipt is unsigned; ask its issuer for the JWS")
		}
		return v.AllowUnsigned
	}
	for _, name := range []string{"jwk", "jku", "x5u", "x5c", "x5t", "x5t#S256"} {
		if e.header[name] != nil {
			found.add(Notes, "HEADER_NOT_USED", "the header's %s is not used", name)
		}
	}
	kid := unquote(e.header["kid"])
	if unquote(e.header["alg"]) != "EdDSA" || kid == "" || e.header["crit"] != nil || e.header["b64"] != nil {
		found.refuse("JWS_HEADER", `the header needs "alg": "EdDSA" and a "kid", and can have no "crit" or "b64"`)
		return false
	}
	named := func(k Key) bool { return k.ID == kid }
	keys := v.Issuers[issuer].Keys
	switch {
	case slices.ContainsFunc(keys, func(k Key) bool { return named(k) && ed25519.Verify(k.Public, e.signed, e.signature) }):
		return true
	case slices.ContainsFunc(keys, named):
		found.refuse("SIGNATURE_INVALID", "the signature is not of this content")
	case len(v.Issuers) == 0:
		found.add(Hinders, "TRUST_CONFIGURATION", "no issuer's key is trusted, so the signature cannot be checked")
	default:
		for _, other := range v.Issuers {
			if slices.ContainsFunc(other.Keys, named) {
				found.refuse("ISSUER_KEY_MISMATCH", "key %.64q is trusted, but not for the issuer %.200q", kid, issuer)
				return false
			}
		}
		found.refuse("ISSUER_KEY_UNKNOWN", "key %.64q of the issuer %.200q is not trusted", kid, issuer)
	}
	return false
}

// Parse returns what a well-formed receipt says, without checking who signed it.
func Parse(data []byte) (*Receipt, error) {
	var found findings
	var r *Receipt
	if e, ok := openEnvelope(data, &found); ok {
		r, _ = decodePayload(e.payload, &found)
	}
	if found.any(Invalidates) {
		return nil, errors.New(found[0].Message)
	}
	return r, nil
}
