// Package catalog reads the conformance cases from their files.
package catalog

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// Role is the kind of implementation that a level tests.
type Role string

// The roles. A bare validator is tested as a client.
const (
	Server Role = "server"
	Client Role = "client"
)

// Level is a group of cases that is attained as a whole: a level of the protocol, or a feature.
type Level struct {
	Name string
	Role Role
	// Includes names the levels that must be attained with it.
	Includes []string
	// Claims names what a target must claim for the level. The default is the level's own name.
	Claims []string
	// Order places the level in reports.
	Order int
}

// Case is one test.
type Case struct {
	Name string
	// Requires has the ids of the requirements that the case checks.
	Requires []string
	// Level and Needs, which is what the target must claim for the case to run, default to the file's.
	Level string
	Needs []string
	// Versions has the version of each algorithm that the case's outcome depends on. It adds to the file's.
	Versions Versions
	Steps    []Step
	// A case with no steps is a vector.
	Vector `yaml:",inline"`

	Role Role `yaml:"-"`
	// Build stands in for Steps in a generated case, whose steps are too many to make before they are needed.
	Build func() []Step `yaml:"-"`
}

// Built returns the case with its Steps made.
func (k Case) Built() Case {
	if k.Build != nil {
		k.Steps, k.Build = normalize(k.Build()), nil
	}
	return k
}

// Catalog is all the cases, with what they refer to.
type Catalog struct {
	Levels   []Level
	Cases    []Case
	Fixtures tree.Map
	Macros   map[string][]Step
}

type file struct {
	Levels   []Level
	Level    string
	Role     Role
	Needs    []string
	Versions Versions
	Fixtures tree.Map
	Macros   map[string][]Step
	Cases    []Case
}

// Read returns the cases in the YAML files that lie one folder deep, and then the generated ones.
func Read(files fs.FS, generated ...Case) (*Catalog, error) {
	paths, err := fs.Glob(files, "*/*.yaml")
	if err != nil {
		return nil, err
	}
	c := &Catalog{Fixtures: tree.Map{}, Macros: map[string][]Step{}}
	for _, path := range paths {
		data, err := fs.ReadFile(files, path)
		if err == nil {
			err = c.add(data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	c.Cases = append(c.Cases, generated...)
	slices.SortStableFunc(c.Levels, func(a, b Level) int { return cmp.Compare(a.Order, b.Order) })
	return c, c.link()
}

func (c *Catalog) add(data []byte) error {
	f := file{Role: Server}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&f); err != nil {
		return err
	}
	for _, level := range f.Levels {
		level.Role = cmp.Or(level.Role, f.Role)
		if level.Claims == nil {
			level.Claims = []string{level.Name}
		}
		c.Levels = append(c.Levels, level)
	}
	for name, fixture := range f.Fixtures {
		if c.Fixtures[name] != nil {
			return fmt.Errorf("another file has the fixture %s", name)
		}
		c.Fixtures[name] = tree.Normalize(fixture)
	}
	for name, steps := range f.Macros {
		if c.Macros[name] != nil {
			return fmt.Errorf("another file has the macro %s", name)
		}
		c.Macros[name] = normalize(steps)
	}
	for _, k := range f.Cases {
		k.Role, k.Level = f.Role, cmp.Or(k.Level, f.Level)
		k.Needs = slices.Concat(k.Needs, f.Needs)
		k.Versions = f.Versions.with(k.Versions)
		if err := k.Versions.check(); err != nil {
			return fmt.Errorf("%s: %w", k.Name, err)
		}
		if k.Steps = normalize(k.Steps); len(k.Steps) > 0 {
			c.Cases = append(c.Cases, k)
			continue
		}
		derived, err := fromVector(k)
		if err != nil {
			return fmt.Errorf("%s: %w", k.Name, err)
		}
		c.Cases = append(c.Cases, derived...)
	}
	return nil
}

// link checks what one file says about another, and fills in each case's needs.
func (c *Catalog) link() error {
	seen := map[string]bool{}
	for i := range c.Cases {
		k := &c.Cases[i]
		level, ok := c.Level(k.Role, k.Level)
		switch {
		case !ok:
			return fmt.Errorf("%s: no %s level is named %q", k.Name, k.Role, k.Level)
		case k.Name == "" || strings.ContainsAny(k.Name, " \t*#") || seen[k.Name]:
			return fmt.Errorf("%q: each case needs a name of its own, without white space, * or #", k.Name)
		case len(k.Requires) == 0:
			return fmt.Errorf("%s: the case cites no requirement", k.Name)
		}
		seen[k.Name] = true
		if len(level.Claims) == 1 || len(k.Needs) == 0 {
			k.Needs = slices.Concat(level.Claims, k.Needs)
		}
		if err := c.checkSteps(k.Steps); err != nil {
			return fmt.Errorf("%s: %w", k.Name, err)
		}
	}
	for name, steps := range c.Macros {
		if err := c.checkSteps(steps); err != nil {
			return fmt.Errorf("macro %s: %w", name, err)
		}
	}
	return nil
}

// Level finds a level by name.
func (c *Catalog) Level(role Role, name string) (Level, bool) {
	i := slices.IndexFunc(c.Levels, func(l Level) bool { return l.Role == role && l.Name == name })
	if i < 0 {
		return Level{}, false
	}
	return c.Levels[i], true
}
