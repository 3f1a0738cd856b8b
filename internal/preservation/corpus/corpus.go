// Package corpus holds the cases that suites are built from by default. They are synthetic and
// model-labelled: a model wrote them, and no person in their domains has reviewed them.
package corpus

import (
	"embed"
	"fmt"
	"io/fs"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

//go:embed cases
var files embed.FS

// Cases returns a new copy of each case and of its counterfactual.
func Cases() ([]*suite.Case, error) {
	names, err := fs.Glob(files, "cases/*/*.yaml")
	if err != nil {
		return nil, err
	}
	cases := make([]*suite.Case, len(names))
	for i, name := range names {
		if cases[i], err = read(name); err != nil {
			return nil, fmt.Errorf("the built-in case %s: %w", name, err)
		}
	}
	return cases, nil
}

func read(name string) (*suite.Case, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	document, err := jsonfile.Read(name, file)
	if err != nil {
		return nil, err
	}
	return suite.ParseCase(document.JSON)
}
