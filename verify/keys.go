package verify

import (
	"fmt"
	"strings"

	"github.com/evidex-protocol/evidex/internal/transfer/trust"
)

// ReadKeys returns the public keys in a file, one on each line as 'evidex key show' prints it. Blank
// lines, and lines that start with #, are skipped.
func ReadKeys(path string) ([]string, error) { return trust.Read(path) }

// checkKeys returns the keys without the space around them, such as the line feed of a file.
func checkKeys(given []string) ([]string, error) {
	keys := make([]string, len(given))
	for i, key := range given {
		keys[i] = strings.TrimSpace(key)
		if err := trust.Check(keys[i]); err != nil {
			return nil, fmt.Errorf("trusted key %d: %w", i+1, err)
		}
	}
	return keys, nil
}
