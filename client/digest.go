package client

import (
	"crypto/sha256"
	"encoding/base64"

	"github.com/evidex-protocol/evidex/internal/base/canonical"
)

// Digest returns the digest by which requests and receipts name an action, a context or a proposition
// that is given as text. It equals that of the command line's --action.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// DigestJSON is [Digest] for one that is given as a JSON document, as with --action-file. It digests
// the RFC 8785 form, so spacing, the order of members and the spelling of numbers make no difference.
// It refuses a repeated member and an integer beyond 2⁵³−1, which would give two actions one digest.
func DigestJSON(document []byte) (string, error) {
	form, err := canonical.JSON(document)
	if err != nil {
		return "", err
	}
	return Digest(string(form)), nil
}
