package receipt

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"

	"github.com/evidex-protocol/evidex/internal/base/canonical"
)

// Digest is a SHA-256 in unpadded base64url. The empty string is no digest.
type Digest string

// NewDigest spells a SHA-256 as receipts do.
func NewDigest(sum [sha256.Size]byte) Digest {
	return Digest(base64.RawURLEncoding.EncodeToString(sum[:]))
}

// Sum returns the digest of exactly these bytes.
func Sum(data []byte) Digest { return NewDigest(sha256.Sum256(data)) }

// SumJSON returns the digest of a JSON document's canonical form.
func SumJSON(document []byte) (Digest, error) {
	form, err := canonical.JSON(document)
	if err != nil {
		return "", err
	}
	return Sum(form), nil
}

// Valid reports whether d is the one spelling of some SHA-256.
func (d Digest) Valid() bool {
	sum, err := decodeBase64(string(d))
	return err == nil && len(sum) == sha256.Size
}

// decodeBase64 reads unpadded base64url. The standard decoder skips line breaks, even when strict.
func decodeBase64(s string) ([]byte, error) {
	if strings.ContainsAny(s, "\r\n") {
		return nil, errors.New("line break in base64url")
	}
	return base64.RawURLEncoding.Strict().DecodeString(s)
}
