package evidence

import (
	"fmt"
	"os"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
)

// ReadDocument reads a JSON or YAML file.
func ReadDocument(path string) (jsonfile.Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return jsonfile.Document{}, err
	}
	defer file.Close()
	return jsonfile.Read(path, file)
}

// ReadProfile reads a profile, and names the line of any fault.
func ReadProfile(path string) (*profile.Profile, error) {
	document, err := ReadDocument(path)
	if err != nil {
		return nil, err
	}
	p, err := profile.Parse(document.JSON)
	if err != nil {
		return nil, profile.Locate(document, err)
	}
	return p, profile.CheckWritten(document)
}

// DeclaredThresholds returns what --profile, if it is given, declares for a run on a suite.
func DeclaredThresholds(file command.Optional[string], suiteDigest string) ([]*pb.Threshold, error) {
	if !file.Given {
		return nil, nil
	}
	path := file.Value
	p, err := ReadProfile(path)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(p.Suites, suiteDigest) {
		return nil, fmt.Errorf("%s does not pin this run's suite; add %s to its suites, or choose another", path, suiteDigest)
	}
	return p.ThresholdsFor(suiteDigest), nil
}
