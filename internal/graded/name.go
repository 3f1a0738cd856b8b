package graded

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

const (
	// maxEscapedBytes leaves room in an identifier for a label's prefix, or a key's epoch.
	maxEscapedBytes = 480
	keptBytes       = 400
	emptyName       = "%"
	shortenedMark   = "%~"
)

// Escape returns the identifier that stands for any name or id. Most names are their own. Unescape gives
// the name back, unless it was so long that it had to be shortened, which keeps distinct names distinct.
func Escape(name string) string {
	if name == "" {
		return emptyName
	}
	id := name
	if strings.Contains(name, "%") || !observation.IsIdentifier(name) {
		var b strings.Builder
		for len(name) > 0 {
			_, size := utf8.DecodeRuneInString(name)
			if char := name[:size]; char == "%" || !observation.IsIdentifier(char) {
				b.WriteString(percentEncode(char))
			} else {
				b.WriteString(char)
			}
			name = name[size:]
		}
		id = b.String()
	}
	if observation.DefersToText(id) {
		id = percentEncode(id[:1]) + id[1:]
	}
	if len(id) > maxEscapedBytes {
		sum := sha256.Sum256([]byte(id))
		id = fmt.Sprintf("%s%s%x", strings.ToValidUTF8(id[:keptBytes], ""), shortenedMark, sum[:16])
	}
	return id
}

func percentEncode(char string) (encoded string) {
	for i := range len(char) {
		encoded += fmt.Sprintf("%%%02X", char[i])
	}
	return encoded
}

// Unescape returns the name that an identifier stands for. One that Escape shortened, or cannot have made,
// stands for itself.
func Unescape(id string) string {
	if id == emptyName {
		return ""
	}
	name, err := url.PathUnescape(id)
	if err != nil || !utf8.ValidString(name) || Escape(name) != id {
		return id
	}
	return name
}
