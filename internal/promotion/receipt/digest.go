package receipt

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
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
	canonical, err := Canonical(document)
	if err != nil {
		return "", err
	}
	return Sum(canonical), nil
}

// Valid reports whether d is the one spelling of some SHA-256.
func (d Digest) Valid() bool {
	sum, err := decodeBase64(string(d))
	return err == nil && len(sum) == sha256.Size
}

// Canonical returns the RFC 8785 form of a JSON document. It refuses a repeated member name and an
// integer beyond 2⁵³−1, either of which would give two different documents one form.
func Canonical(document []byte) ([]byte, error) {
	if bytes.HasPrefix(document, []byte("\ufeff")) {
		return nil, errors.New("it begins with a byte order mark")
	}
	for decoder := jsontext.NewDecoder(bytes.NewReader(document)); ; {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if token.Kind() == '0' && !exact(token.String()) {
			return nil, fmt.Errorf("the number at %q is too large to compare exactly; write it as a string", decoder.StackPointer())
		}
	}
	canonical := jsontext.Value(document).Clone()
	if err := canonical.Canonicalize(); err != nil {
		return nil, err
	}
	return canonical, nil
}

func exact(number string) bool {
	const maxInteger = 1<<53 - 1
	value, err := strconv.ParseFloat(number, 64)
	return err == nil && (strings.ContainsAny(number, ".eE") || -maxInteger <= value && value <= maxInteger)
}

// decodeBase64 reads unpadded base64url. The standard decoder skips line breaks, even when strict.
func decodeBase64(s string) ([]byte, error) {
	if strings.ContainsAny(s, "\r\n") {
		return nil, errors.New("line break in base64url")
	}
	return base64.RawURLEncoding.Strict().DecodeString(s)
}
