// Package canonical gives a JSON document the one spelling over which its digest is taken.
package canonical

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON returns the RFC 8785 form of a JSON document. It refuses a repeated member name and an
// integer beyond 2⁵³−1, either of which would give two different documents one form.
func JSON(document []byte) ([]byte, error) {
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
