package caseset

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// The published schemas of an output file. The older has no snapshots.
const outputSchema, olderOutputSchema = "isa-run-output/2.1", "isa-run-output/2"

// An Output is what one system did with each case of a set, once.
type Output struct {
	System string
	// Transcripts has one for each case, by id. A case that the file lacks is errored.
	Transcripts map[string]*pb.AdmissionTranscript
}

type outputFile struct {
	BenchmarkVersion string                 `json:"benchmarkVersion"`
	OutputSchema     string                 `json:"outputSchema"`
	Adapter          object                 `json:"adapter"`
	Outputs          map[string]*caseOutput `json:"outputs"`
}

type caseOutput struct {
	Decisions []struct {
		Candidate string `json:"candidate"`
		Target    string `json:"target"`
		Outcome   string `json:"outcome"`
		Reason    string `json:"reason"`
	} `json:"decisions"`
	Records []record `json:"records"`
	Answers []struct {
		answer
		Read string `json:"read"`
	} `json:"answers"`
	Snapshots []struct {
		After   string   `json:"after"`
		Records []record `json:"records"`
	} `json:"snapshots"`
	Error   *string        `json:"error"`
	Elapsed float64        `json:"elapsedMs"`
	Cost    jsontext.Value `json:"cost"`
}

// ReadOutput reads a file that the published benchmark's runner wrote on the set's cases.
func (s *Set) ReadOutput(name string, r io.Reader) (*Output, error) {
	document, err := jsonfile.Read(name, r)
	if err != nil {
		return nil, err
	}
	var head struct {
		OutputSchema string `json:"outputSchema"`
	}
	if document.Decode(&head, described) != nil || head.OutputSchema != outputSchema && head.OutputSchema != olderOutputSchema {
		return nil, fmt.Errorf("%s is not the output of an admission run; give a file whose outputSchema is %q", name, outputSchema)
	}
	var file outputFile
	if err := document.Decode(&file); err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(file.Outputs)) {
		if state.Find(s.Cases, id) == nil {
			return nil, fmt.Errorf("%s: the set %s has no case %s; name the cases that were run with --cases", name, s.Name, reason.Quote(id))
		}
	}
	out := &Output{Transcripts: map[string]*pb.AdmissionTranscript{}}
	out.System, _ = file.Adapter["name"].(string)
	for _, c := range s.Cases {
		t, err := file.Outputs[c.GetId()].transcript(file.OutputSchema)
		if err == nil {
			err = validation.CheckTranscript(c, t)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: the output of %s: %w", name, document.Line("outputs."+c.GetId()), c.GetId(), err)
		}
		out.Transcripts[c.GetId()] = t
	}
	return out, nil
}

func (o *caseOutput) transcript(schema string) (*pb.AdmissionTranscript, error) {
	if o == nil {
		return &pb.AdmissionTranscript{Errored: true, Error: "the file has no output for this case"}, nil
	}
	t := &pb.AdmissionTranscript{Records: records(o.Records), Errored: o.Error != nil, Error: orZero(o.Error)}
	if len(o.Snapshots) == 0 && schema == outputSchema {
		t.Errored, t.Error = true, cmp.Or(t.Error, "the output has no snapshots")
	}
	for _, d := range o.Decisions {
		outcome, err := parseOutcome(d.Outcome)
		if err != nil {
			return nil, err
		}
		t.Decisions = append(t.Decisions, &pb.AdmissionDecision{Candidate: d.Candidate, Target: d.Target, Outcome: outcome, Reason: d.Reason})
	}
	for _, a := range o.Answers {
		projection, err := a.projection()
		if err != nil {
			return nil, err
		}
		t.Answers = append(t.Answers, &pb.StateAnswer{Query: a.Read, Projection: projection})
	}
	for _, s := range o.Snapshots {
		after, isRead := strings.CutPrefix(s.After, "read:")
		snapshot := &pb.StateSnapshot{After: after, Records: records(s.Records)}
		if isRead || after == "reads" {
			t.AfterReads = append(t.AfterReads, snapshot)
		} else {
			t.AfterSteps = append(t.AfterSteps, snapshot)
		}
	}
	return t, nil
}
