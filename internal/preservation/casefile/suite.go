package casefile

import (
	"errors"
	"fmt"
	"os"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// ReadSuite reads the suite in a file, as a stream. Only to find the line of a fault does it hold the
// whole file in memory.
func ReadSuite(path string) (*suite.Suite, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s, err := suite.Read(jsonfile.Text(file))
	if err == nil {
		return s, nil
	}
	info, statErr := file.Stat()
	if fault, ok := errors.AsType[*suite.FieldError](err); ok && fault.Field != "" && statErr == nil && info.Mode().IsRegular() {
		if d, unreadable := open(path); unreadable == nil {
			return nil, locate(d, "", err)
		}
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}
