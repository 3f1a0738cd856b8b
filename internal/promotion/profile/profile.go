// Package profile reads qualification profiles, and holds evidence against them. A profile pins the
// suites and the system, so that neither an easy suite nor another model can pass in their place.
package profile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

const (
	// Schema is the value of a profile's `schema` member.
	Schema = "evidex.profile.v1"
	// MaxBytes is the length of the longest profile.
	MaxBytes = 64 << 10
	// maxItems bounds each list in a profile.
	maxItems        = 64
	defaultValidity = 24 * time.Hour
)

// ReservedPrefix begins the classes of the evidence that runs are, and no other.
const ReservedPrefix = "evidex."

// Profile is a set of conditions on the evidence for one system or subject. docs/protocol/promotion.md defines
// its members.
type Profile struct {
	Schema      string `json:"schema"`
	ID          string `json:"id"`
	Description string `json:"description"`
	System      System `json:"system"`

	Suites           []string  `json:"suites"`
	Datasets         []Dataset `json:"datasets"`
	MinRepetitions   uint32    `json:"min_repetitions"`
	MaxOrdinal       uint32    `json:"max_ordinal"`
	MaxSystemOrdinal uint32    `json:"max_system_ordinal"`
	MaxAge           Duration  `json:"max_age"`
	Origins          []Origin  `json:"origins"`

	Thresholds        []Threshold `json:"thresholds"`
	MaxCritical       uint64      `json:"max_critical"`
	RequireDeclared   bool        `json:"require_declared"`
	RequireText       bool        `json:"require_text"`
	AllowCorrections  bool        `json:"allow_corrections"`
	AllowIncomplete   bool        `json:"allow_incomplete"`
	AllowUndetermined bool        `json:"allow_undetermined"`

	Subject    string      `json:"subject"`
	Invariants []Invariant `json:"invariants"`
	Evidence   []Class     `json:"evidence"`
	ValidFor   Duration    `json:"valid_for"`

	canonical []byte
	claim     receipt.Digest
}

// System is what a run must declare. An empty version, and a setting that is not listed, may be anything.
type System struct {
	Model    string            `json:"model"`
	Version  scalar            `json:"version"`
	Settings map[string]scalar `json:"settings"`
}

// Origin is a place that runs are accepted from. No log means this server, and no owner means anyone.
type Origin struct {
	Log   string `json:"log"`
	Owner string `json:"owner"`
}

// Class is a kind of outside evidence that is required.
type Class struct {
	Name   string   `json:"class"`
	MaxAge Duration `json:"max_age"`
}

// Parse reads and checks a profile in JSON. Its errors name the member at fault.
func Parse(document []byte) (*Profile, error) {
	p := &Profile{ValidFor: Duration(defaultValidity)}
	var err error
	if p.canonical, err = Decode(document, Schema, MaxBytes, p); err != nil {
		return nil, err
	}
	if err := p.check(); err != nil {
		return nil, err
	}
	var written struct {
		ID     string         `json:"id"`
		System jsontext.Value `json:"system"`
	}
	if err := json.Unmarshal(p.canonical, &written); err != nil {
		return nil, err
	}
	proposition, err := json.Marshal(map[string]any{"meets_profile": written.ID, "system": written.System})
	if err != nil {
		return nil, err
	}
	p.claim, err = receipt.SumJSON(proposition)
	return p, err
}

var suiteDigest = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (p *Profile) check() error {
	switch {
	case !observation.IsIdentifier(p.ID):
		return errors.New("id: give the profile a name without spaces, such as urn:my-lab:release")
	case p.System.Model == "" && (len(p.Suites)+len(p.Datasets) > 0 || p.Subject == "" && len(p.Invariants) == 0):
		return errors.New("system.model: name the system that the evidence must be about")
	case len(p.Suites)+len(p.Datasets)+len(p.Evidence)+len(p.Invariants) == 0:
		return errors.New("suites: a profile that requires nothing can pass nothing; list a suite's digest, a dataset, invariants, or a class under evidence")
	case max(len(p.Suites), len(p.Datasets), len(p.Origins), len(p.Thresholds), len(p.Evidence), len(p.Invariants)) > maxItems:
		return fmt.Errorf("a list in a profile has at most %d items; split the profile", maxItems)
	case len(p.Suites) == 0 && len(p.Thresholds) > 0:
		return errors.New("thresholds: they bound the figures of runs on suites, so list the digest of one under suites; a dataset's bounds go under its scores")
	case len(p.Suites)+len(p.Datasets)+len(p.Invariants) == 0 && p.MaxAge != 0:
		return errors.New("max_age: this bounds the age of runs and observations; for outside evidence, put it beside the class")
	case p.ValidFor == 0:
		return errors.New("valid_for: give a duration such as 24h, or leave it out")
	}
	for i, digest := range p.Suites {
		if !suiteDigest.MatchString(digest) || slices.Index(p.Suites, digest) != i {
			return fmt.Errorf("suites[%d]: list each suite once, by its digest of 64 lower-case hex digits", i)
		}
	}
	for i, origin := range p.Origins {
		if origin == (Origin{}) {
			return fmt.Errorf("origins[%d]: name a log, an owner or both", i)
		}
	}
	for i, class := range p.Evidence {
		if !IsOutsideClass(class.Name) || slices.IndexFunc(p.Evidence, func(c Class) bool { return c.Name == class.Name }) != i {
			return fmt.Errorf("evidence[%d].class: list each class once, by a name without spaces that does not begin with %q", i, ReservedPrefix)
		}
	}
	return cmp.Or(p.checkDatasets(), p.checkThresholds(), p.checkInvariants(), p.checkSubject())
}

// IsOutsideClass reports whether evidence from outside any run can be of this class.
func IsOutsideClass(class string) bool {
	return observation.IsIdentifier(class) && !strings.HasPrefix(class, ReservedPrefix)
}

// Canonical returns the document in RFC 8785 form. No default is filled in, so that a verifier that
// knows nothing of this syntax computes the same digest.
func (p *Profile) Canonical() []byte { return p.canonical }

// Reference returns the profile as its receipts name it.
func (p *Profile) Reference() receipt.Reference {
	return receipt.Reference{ID: p.ID, Digest: receipt.Sum(p.canonical)}
}

// Claim returns the proposition that the system meets the profile. The profile alone fixes it, so
// nobody can attach a pass to a proposition of their choosing.
func (p *Profile) Claim() receipt.Reference {
	return receipt.Reference{ID: "meets:" + p.ID, Digest: p.claim}
}

// Classes returns the classes of evidence that a pass can rest on.
func (p *Profile) Classes() (classes []string) {
	if len(p.Suites) > 0 {
		classes = []string{runkind.ClassObservations, runkind.ClassAdmissions}
	}
	if len(p.Datasets) > 0 {
		classes = append(classes, runkind.ClassGraded)
	}
	if len(p.Invariants) > 0 {
		classes = append(classes, ClassObservation)
	}
	for _, class := range p.Evidence {
		classes = append(classes, class.Name)
	}
	return classes
}
