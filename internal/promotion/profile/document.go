package profile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/base/canonical"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
)

// Decode reads a profile or policy into v, and returns its canonical form. A member that v does not
// have is an error, since a misspelt condition would otherwise be silently dropped.
func Decode(document []byte, schema string, maxBytes int, v any) ([]byte, error) {
	if len(document) > maxBytes {
		return nil, fmt.Errorf("the document has more than %d bytes; split it", maxBytes)
	}
	canonical, err := canonical.JSON(document)
	if err != nil {
		return nil, fmt.Errorf("the document is not strict JSON: %w", err)
	}
	if schemaOf(canonical) != schema {
		return nil, fmt.Errorf("schema: the document must be an object with the schema %q", schema)
	}
	return canonical, jsonfile.Document{JSON: canonical}.Decode(v)
}

func schemaOf(document []byte) string {
	var head struct {
		Schema string `json:"schema"`
	}
	_ = json.Unmarshal(document, &head) // A document of another shape has no schema.
	return head.Schema
}

// IsOurs reports whether a document means to be a profile in this syntax, and not another issuer's.
func IsOurs(document []byte) bool { return strings.HasPrefix(schemaOf(document), ReservedPrefix) }

// Duration is a length of time, written as a whole number of seconds, minutes, hours or days.
type Duration time.Duration

var (
	durationForm  = regexp.MustCompile(`^([1-9][0-9]{0,4})([smhd])$`)
	durationUnits = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}
)

// UnmarshalText reads a duration such as 15m or 30d.
func (d *Duration) UnmarshalText(text []byte) error {
	parts := durationForm.FindStringSubmatch(string(text))
	if parts == nil {
		return errors.New("write a duration as a number from 1 to 99999 and one of s, m, h and d, such as 30d")
	}
	count, err := strconv.Atoi(parts[1])
	*d = Duration(time.Duration(count) * durationUnits[parts[2]])
	return err
}

// After returns the time that lies d after t.
func (d Duration) After(t time.Time) time.Time { return t.Add(time.Duration(d)) }

// Locate adds the file and line to an error of Parse's, which starts with the member at fault.
func Locate(document jsonfile.Document, err error) error {
	member, _, _ := strings.Cut(err.Error(), ": ")
	return fmt.Errorf("%s:%d: %w", document.Name, document.Line(member), err)
}
