// Package fieldpath names a place in a JSON document as error messages do.
package fieldpath

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Of spells a JSON pointer as a field path: invariants[2].value.
func Of(pointer jsontext.Pointer) string {
	var path strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.ParseUint(token, 10, 32); err == nil {
			path.WriteString("[" + token + "]")
		} else if quoted := fmt.Sprintf("%.80q", token); len(quoted) == len(token)+2 {
			path.WriteString("." + token)
		} else {
			path.WriteString("[" + quoted + "]")
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}
