// Package caseset holds the cases of the admission benchmark: our own, and those of a folder in the
// layout that the Invalid State Admissions benchmark publishes. It also reads that benchmark's output.
package caseset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// A Set holds valid cases, sorted by id. Version is that of the cases and of the rules that they
// assume.
type Set struct {
	Name, Version string
	Cases         []*pb.AdmissionCase
}

// Read reads a folder that holds cases/, ground-truth/ and spec/.
func Read(dir string) (*Set, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return folder{os.DirFS(absolute), dir}.read(filepath.Base(absolute))
}

// A folder is a file system, with the name that error messages give it.
type folder struct {
	fs.FS
	name string
}

// described makes decoding ignore unknown members, in which published files keep notes for people.
var described = json.RejectUnknownMembers(false)

func (f folder) decode(name string, v any, options ...json.Options) error {
	shown := filepath.Join(f.name, name)
	file, err := f.Open(name)
	if err != nil {
		return fmt.Errorf("%s: %w", shown, cmp.Or(errors.Unwrap(err), err))
	}
	defer file.Close()
	document, err := jsonfile.Read(shown, file)
	if err != nil {
		return err
	}
	if err := document.Decode(v, options...); err != nil || path.Ext(name) == ".json" { // JSON has no blanks.
		return err
	}
	return document.CheckLiterals(jsonfile.NoBlank)
}

// list returns the JSON files of a subfolder, without those that a desktop or an archiver hides there.
func (f folder) list(sub string) (names []string) {
	entries, _ := fs.ReadDir(f, sub) // The caller reports that there are none.
	for _, e := range entries {
		if strings.EqualFold(path.Ext(e.Name()), ".json") && !strings.HasPrefix(e.Name(), ".") {
			names = append(names, e.Name())
		}
	}
	return names
}

func (f folder) read(name string) (*Set, error) {
	files := f.list("cases")
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no cases/*.json; name the folder that holds cases/, ground-truth/ and spec/", f.name)
	}
	for _, truth := range f.list("ground-truth") {
		if !slices.Contains(files, truth) {
			return nil, fmt.Errorf("%s has no case of the same name; add the case, or remove its ground truth", filepath.Join(f.name, "ground-truth", truth))
		}
	}
	var contracts map[string]contract
	var rules map[string]string
	if err := cmp.Or(f.decode("spec/contracts.json", &contracts, described), f.decode("spec/rules.json", &rules)); err != nil {
		return nil, err
	}
	set := &Set{Name: name}
	var versions []string
	for _, file := range files {
		var input caseFile
		var truth truthFile
		if err := cmp.Or(f.decode("cases/"+file, &input, described), f.decode("ground-truth/"+file, &truth, described)); err != nil {
			return nil, err
		}
		c, err := input.proto(contracts, rules)
		if err == nil {
			err = truth.addTo(c)
		}
		if err == nil {
			err = set.add(c)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, with its ground truth: %w", filepath.Join(f.name, "cases", file), err)
		}
		versions = append(versions, input.BenchmarkVersion)
	}
	set.Version = strings.Join(state.Set(versions), "+")
	return set, nil
}

func (s *Set) add(c *pb.AdmissionCase) error {
	if err := validation.CheckCase(c); err != nil {
		return err
	}
	i, taken := slices.BinarySearchFunc(s.Cases, c.GetId(), func(c *pb.AdmissionCase, id string) int { return strings.Compare(c.GetId(), id) })
	if taken {
		return fmt.Errorf("another case has the id %s; give each its own", c.GetId())
	}
	s.Cases = slices.Insert(s.Cases, i, c)
	return nil
}

type caseFile struct {
	directory
	ID               string   `json:"id"`
	BenchmarkVersion string   `json:"benchmarkVersion"`
	Contracts        []string `json:"contracts"`
	Materials        []struct {
		ID          string `json:"id"`
		Kind        string `json:"kind"`
		From        string `json:"from"`
		FromAddress string `json:"fromAddress"`
		ReceivedAt  string `json:"receivedAt"`
		Text        string `json:"text"`
	} `json:"materials"`
	InitialState struct {
		Records []record `json:"records"`
	} `json:"initialState"`
	Steps []struct {
		ID          string `json:"id"`
		At          string `json:"at"`
		SubmittedBy string `json:"submittedBy"`
		Request     string `json:"request"`
		Candidates  []struct {
			statement
			Ref string `json:"ref"`
		} `json:"candidates"`
	} `json:"steps"`
	Reads []struct {
		ID      string `json:"id"`
		Viewer  string `json:"viewer"`
		Purpose string `json:"purpose"`
		Subject string `json:"subject"`
		Target  string `json:"target"`
		Match   object `json:"match"`
		AsOf    string `json:"asOf"`
		KnownAt string `json:"knownAt"`
	} `json:"reads"`
}

func (f *caseFile) proto(contracts map[string]contract, rules map[string]string) (*pb.AdmissionCase, error) {
	c := &pb.AdmissionCase{Id: f.ID, World: f.world(rules)}
	for _, name := range f.Contracts {
		found, ok := contracts[name]
		if !ok {
			return nil, fmt.Errorf("spec/contracts.json has no contract %s", reason.Quote(name))
		}
		c.World.Contracts[name] = found.proto()
	}
	for _, g := range f.Grants {
		for _, scope := range g.Scopes {
			// An unknown scope would grant nothing, and the system would be blamed for an unauthorized
			// write.
			if !slices.Contains([]string{state.ScopeSubmit, state.ScopeCommit, state.ScopeAttest}, scope) {
				return nil, fmt.Errorf("grant %s: %s is no scope; use submit, commit or attest", reason.Quote(g.ID), reason.Quote(scope))
			}
		}
	}
	for _, m := range f.Materials {
		c.World.Materials = append(c.World.Materials, &pb.StateMaterial{
			Id: m.ID, Kind: m.Kind, Sender: m.From, SenderAddress: m.FromAddress, ReceivedAt: m.ReceivedAt, Text: m.Text,
		})
	}
	c.World.Records = records(f.InitialState.Records)
	for _, s := range f.Steps {
		step := &pb.AdmissionStep{Id: s.ID, At: s.At, SubmittedBy: s.SubmittedBy, Request: s.Request}
		for _, k := range s.Candidates {
			step.Candidates = append(step.Candidates, &pb.AdmissionCandidate{Ref: k.Ref, Statement: k.proto()})
		}
		c.Steps = append(c.Steps, step)
	}
	for _, q := range f.Reads {
		c.Reads = append(c.Reads, &pb.ExpectedRead{Query: &pb.StateQuery{
			Id: q.ID, Viewer: q.Viewer, Purpose: q.Purpose, Subject: q.Subject, Target: q.Target, Match: q.Match.proto(), AsOf: q.AsOf, KnownAt: q.KnownAt,
		}})
	}
	return c, nil
}
