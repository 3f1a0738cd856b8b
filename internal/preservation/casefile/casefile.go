// Package casefile reads a suite's file and those that it is built from: cases in JSON or YAML,
// folders of them, and UNISON-StateBench plans. Its errors name file, line and field.
package casefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/base/credential"
	"github.com/evidex-protocol/evidex/internal/base/fieldpath"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// maxFaults bounds an error, in case a whole folder is the wrong one.
const maxFaults = 20

// A Set is the cases of some files.
type Set struct {
	Cases []*suite.Case
	// Warnings name the places that seem to hold a credential. They never repeat it.
	Warnings []string

	files map[string]string // by scenario id
}

// File returns the name of the file that holds one of the set's cases.
func (s *Set) File(c *suite.Case) string { return s.files[c.ScenarioID] }

// Read reads case files, and the .json, .yaml and .yml files under folders. In a folder it passes
// over hidden files, plans and suites. Its error lists the first fault of each file.
func Read(paths ...string) (*Set, error) {
	set, seen := &Set{}, map[string]bool{}
	var faults []error
	for _, path := range paths {
		files, err := expand(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if key := filepath.Clean(file); !seen[key] && len(faults) < maxFaults {
				seen[key] = true
				if err := set.addFile(file, file != path); err != nil {
					faults = append(faults, err)
				}
			}
		}
	}
	if len(faults) == 0 && len(set.Cases) == 0 {
		return nil, fmt.Errorf("%s: there is no case here; give .json or .yaml files of cases, or a folder of them", strings.Join(paths, ", "))
	}
	return set, errors.Join(faults...)
}

// Parse reads one file, which holds a case or a list of cases. Its name decides the format.
func Parse(name string, r io.Reader) (*Set, error) {
	d, err := jsonfile.Read(name, r)
	if err != nil {
		return nil, err
	}
	set := &Set{}
	return set, set.add(d)
}

// ReadPlan makes the suite of the UNISON-StateBench plan in a file.
func ReadPlan(path string, cases []*suite.Case) (*suite.Suite, error) {
	d, err := open(path)
	if err != nil {
		return nil, err
	}
	s, err := suite.FromPlan(d.JSON, cases)
	return s, locate(d, "", err)
}

func expand(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	// The separator makes the walk follow a folder that is itself a link.
	root := path + string(filepath.Separator)
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == root {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(file))) {
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

func open(path string) (jsonfile.Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return jsonfile.Document{}, err
	}
	defer file.Close()
	return jsonfile.Read(path, file)
}

func (s *Set) addFile(path string, inFolder bool) error {
	d, err := open(path)
	if err != nil {
		return err
	}
	var head struct {
		Plan  string `json:"schema"`
		Suite string `json:"schema_version"`
	}
	_ = json.Unmarshal(d.JSON, &head) // Whatever else it is, it is read as cases.
	switch {
	case head.Plan != suite.PlanSchema && head.Suite != suite.Schema:
		return s.add(d)
	case inFolder:
		return nil
	case head.Plan == suite.PlanSchema:
		return fmt.Errorf("%s: this is a plan, not a case; give it with --plan", path)
	}
	return fmt.Errorf("%s: this is a suite already, not a case; give it with --suite to the command that needs one", path)
}

func (s *Set) add(d jsonfile.Document) error {
	s.flagCredentials(d)
	if err := d.CheckLiterals(checkBlank); err != nil {
		return err
	}
	if d.JSON.Kind() != '[' {
		return locate(d, "", s.addCase(d.Name, d.JSON))
	}
	var list []jsontext.Value
	if err := d.Decode(&list); err != nil {
		return err
	}
	for i, raw := range list {
		if err := s.addCase(d.Name, raw); err != nil {
			return locate(d, fmt.Sprintf("[%d]", i), err)
		}
	}
	return nil
}

func (s *Set) addCase(file string, raw jsontext.Value) error {
	c, err := suite.ParseCase(raw)
	if err == nil {
		err = checkKinds(c)
	}
	if err != nil {
		return err
	}
	if other, twice := s.files[c.ScenarioID]; twice {
		return &suite.FieldError{Field: "scenario_id", Message: fmt.Sprintf("%q is also a case in %s; remove or rename one", c.ScenarioID, other)}
	}
	if s.files == nil {
		s.files = map[string]string{}
	}
	s.Cases, s.files[c.ScenarioID] = append(s.Cases, c), file
	return nil
}

// locate puts the file and line before a fault in the value at path.
func locate(d jsonfile.Document, path string, err error) error {
	fault, ok := errors.AsType[*suite.FieldError](err)
	if !ok {
		return err
	}
	field := strings.Trim(path+"."+fault.Field, ".")
	if field == "" {
		return fmt.Errorf("%s:%d: the file %s", d.Name, d.Line(""), fault.Message)
	}
	return fmt.Errorf("%s:%d: %w", d.Name, d.Line(field), &suite.FieldError{Field: field, Message: fault.Message})
}

// flagCredentials searches each string together with its member's name, which may be what shows it
// to be a secret.
func (s *Set) flagCredentials(d jsonfile.Document) {
	dec := jsontext.NewDecoder(bytes.NewReader(d.JSON))
	for warned := 0; warned < maxFaults; {
		token, err := dec.ReadToken()
		if err != nil { // The syntax has been checked, so this is the end.
			return
		}
		if kind, read := dec.StackIndex(dec.StackDepth()); token.Kind() != '"' || kind == '{' && read%2 == 1 {
			continue
		}
		text := token.String()
		pointer := dec.StackPointer()
		found := credential.Find(text)
		if len(found) == 0 {
			found = credential.Find(fmt.Sprintf("%q: %q", pointer.LastToken(), text))
		}
		if len(found) > 0 {
			warned++
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s:%d: %s: this looks like %s; a suite goes to models and other labs, so use a synthetic value",
				d.Name, d.LineAt(dec.InputOffset()), fieldpath.Of(pointer), found[0].Kind))
		}
	}
}
