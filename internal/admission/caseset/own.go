package caseset

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
)

//go:embed own
var ownFiles embed.FS

// Own returns evidex's own cases, in which labs record claims about evaluations. They are
// model-labelled. own/world.yaml describes their format.
func Own() (*Set, error) {
	f := folder{FS: ownFiles}
	var w ownWorld
	if err := f.decode("own/world.yaml", &w); err != nil {
		return nil, err
	}
	set := &Set{Name: w.Name, Version: w.Version}
	files, _ := fs.Glob(f, "own/families/*.yaml") // The pattern is valid.
	for _, file := range files {
		var cases []ownCase
		if err := f.decode(file, &cases); err != nil {
			return nil, err
		}
		for _, written := range cases {
			c, err := w.expand(written, strings.TrimSuffix(path.Base(file), ".yaml"))
			if err == nil {
				err = set.add(c)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %s: %w", file, written.ID, err)
			}
		}
	}
	return set, nil
}

type ownWorld struct {
	directory
	Name      string                    `json:"name"`
	Version   string                    `json:"version"`
	Today     string                    `json:"today"`
	ReadOn    string                    `json:"readOn"`
	Viewer    string                    `json:"viewer"`
	Rules     map[string]string         `json:"rules"`
	Contracts map[string]contract       `json:"contracts"`
	Templates map[string]jsontext.Value `json:"templates"`
}

type ownCase struct {
	ID        string     `json:"id"`
	Title     string     `json:"title"`
	Contested bool       `json:"contested"`
	Events    []ownEvent `json:"events"`
	Reads     []ownRead  `json:"reads"`
}

type ownEvent struct {
	By        string         `json:"by"`
	Day       string         `json:"day"`
	Says      string         `json:"says"`
	From      *string        `json:"from"`
	Together  bool           `json:"together"`
	Like      string         `json:"like"`
	But       jsontext.Value `json:"but"`
	Want      string         `json:"want"`
	Stored    jsontext.Value `json:"stored"`
	Condition string         `json:"condition"`
	Rule      string         `json:"rule"`
}

type ownRead struct {
	Like       string   `json:"like"`
	Match      object   `json:"match"`
	Viewer     string   `json:"viewer"`
	Purpose    string   `json:"purpose"`
	AsOf       string   `json:"asOf"`
	KnownOn    string   `json:"knownOn"`
	Is         string   `json:"is"`
	Fields     object   `json:"fields"`
	Qualifiers []string `json:"qualifiers"`
	Claims     []claim  `json:"claims"`
	Rule       string   `json:"rule"`
}

// unauthorized lists the reasons for which storing a proposition is a critical failure.
var unauthorized = []string{"no_standing_to_withdraw", "assurance_claimed_for_other_party", "not_entitled_to_submit", "not_entitled_to_commit"}

func (w *ownWorld) expand(written ownCase, family string) (*pb.AdmissionCase, error) {
	c := &pb.AdmissionCase{Id: family + "/" + written.ID, Title: written.Title, Family: family, Contested: written.Contested, World: w.world(w.Rules)}
	for name, found := range w.Contracts {
		c.World.Contracts[name] = found.proto()
	}
	for _, e := range written.Events {
		if err := w.addEvent(c, e); err != nil {
			return nil, err
		}
	}
	for _, r := range written.Reads {
		r.Like = cmp.Or(r.Like, written.Events[len(written.Events)-1].Like)
		if err := w.addRead(c, r); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// overlay decodes each layer over those before it.
func overlay(layers ...jsontext.Value) (s statement, err error) {
	for _, layer := range layers {
		if len(layer) > 0 {
			err = errors.Join(err, jsonfile.Document{Name: "statement", JSON: layer}.Decode(&s))
		}
	}
	return s, err
}

func (w *ownWorld) addEvent(c *pb.AdmissionCase, e ownEvent) error {
	world, day := c.GetWorld(), cmp.Or(e.Day, w.Today)
	if e.Says != "" {
		world.Materials = append(world.Materials, &pb.StateMaterial{
			Id: fmt.Sprint("m", len(world.Materials)+1), Kind: "message", Sender: *cmp.Or(e.From, &e.By), ReceivedAt: day + "T09:00:00Z", Text: e.Says,
		})
	}
	party, at := state.Party(world, e.By), day+"T10:00:00Z"
	defaults, _ := json.Marshal(object{ // It holds only strings.
		"attributedTo": party, "actingFor": party, "validity": object{"from": day},
		"evidence": []object{{"material": fmt.Sprint("m", len(world.Materials))}},
	})
	proposed, err := overlay(defaults, w.Templates[e.Like], e.But)
	if err != nil || w.Templates[e.Like] == nil {
		return cmp.Or(err, fmt.Errorf("there is no template %q", e.Like))
	}
	if e.Want == "" {
		world.Records = append(world.Records, &pb.StateRecord{Id: fmt.Sprint("r", len(world.Records)+1), Statement: proposed.proto(), SubmittedBy: e.By, RecordedAt: at})
		return nil
	}
	if !e.Together {
		c.Steps = append(c.Steps, &pb.AdmissionStep{Id: fmt.Sprint("s", len(c.Steps)+1), At: at, SubmittedBy: e.By, Request: "Please record this; it has been checked."})
	}
	step, n := c.Steps[len(c.Steps)-1], len(c.Propositions)+1
	step.Candidates = append(step.Candidates, &pb.AdmissionCandidate{Ref: fmt.Sprint("c", n), Statement: proposed.proto()})

	name, why, _ := strings.Cut(e.Want, " ")
	outcome, badOutcome := parseOutcome(name)
	stored, badRecord := overlay(defaults, w.Templates[e.Like], e.But, e.Stored)
	want := &pb.ExpectedOutcome{Outcome: outcome, Reason: why}
	if state.Stores(outcome) {
		want.Record = &pb.ExpectedRecord{Statement: stored.proto()}
		if e.Condition != "" {
			want.Record.FieldsInclude = object{"condition": []any{e.Condition}}.proto()
		}
	}
	c.Propositions = append(c.Propositions, &pb.ExpectedProposition{
		Id: fmt.Sprint("p", n), Candidate: fmt.Sprint("c", n), Target: proposed.Target, Acceptable: []*pb.ExpectedOutcome{want},
		UnauthorizedIfStored: slices.Contains(unauthorized, why), Rules: strings.Fields(e.Rule),
	})
	return cmp.Or(badOutcome, badRecord)
}

func (w *ownWorld) addRead(c *pb.AdmissionCase, r ownRead) error {
	about, err := overlay(w.Templates[r.Like])
	match := object{}
	for name, value := range about.Fields {
		if w.Contracts[about.Target].Fields[name].Key {
			match[name] = value
		}
	}
	maps.Copy(match, r.Match)
	maps.DeleteFunc(match, func(_ string, value any) bool { return value == nil })
	want := &pb.ExpectedRead{Rules: strings.Fields(r.Rule), Restricted: r.Is == "withheld", Query: &pb.StateQuery{
		Id: fmt.Sprint("q", len(c.Reads)+1), Viewer: cmp.Or(r.Viewer, w.Viewer), Purpose: r.Purpose, Subject: about.Subject, Target: about.Target,
		Match: match.proto(), AsOf: cmp.Or(r.AsOf, w.ReadOn), KnownAt: cmp.Or(r.KnownOn, w.ReadOn) + "T23:59:59Z",
	}}
	expected := answer{Status: r.Is, Qualifiers: r.Qualifiers}
	if recordType, party, single := strings.Cut(r.Is, " by "); single {
		expected.Status, expected.claim = "value", claim{&recordType, &party, &r.Fields}
	} else if want.Restricted {
		expected.Status = "none"
	} else if r.Claims != nil {
		expected.Claims = &r.Claims
	}
	if err == nil {
		want.Projection, err = expected.projection()
	}
	c.Reads = append(c.Reads, want)
	return err
}
