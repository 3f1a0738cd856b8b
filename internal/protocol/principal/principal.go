// Package principal says what may name a caller.
package principal

import (
	"fmt"
	"regexp"

	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// Local is every caller of a server that has no credentials set up.
const Local = "local"

var pattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$`)

// Check returns an error unless name can be a principal's.
func Check(name string) error {
	if !pattern.MatchString(name) {
		return fmt.Errorf("%s cannot name a principal; use up to 64 letters, digits and . _ @ -, starting with a letter or digit", reason.Quote(name))
	}
	return nil
}
