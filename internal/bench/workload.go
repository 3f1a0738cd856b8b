package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/corpus"
	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/preservation/responder"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// Workload is right answers to every slot of a run on the quick suite, in shuffled order.
type Workload struct {
	Suite       *suite.Suite
	Repetitions uint32
	// MeanBytes is the mean size of a submission on the wire.
	MeanBytes int

	contents [][]*pb.Submission // by trial, each with another explanation
	order    []int
}

const (
	explanationBytes = 300
	// variants keeps a batch from repeating itself, which would flatter compression.
	variants = 64
)

// NewWorkload has at least n submissions: typed observations, or raw answers that hold the same.
func NewWorkload(n int, rawAnswers bool) (*Workload, error) {
	cases, err := corpus.Cases()
	if err != nil {
		return nil, err
	}
	s, err := generator.Build(cases, generator.Options{Quick: true})
	if err != nil {
		return nil, err
	}
	trials, dice := s.Trials(), rand.New(rand.NewPCG(1, 2))
	w := &Workload{Suite: s, Repetitions: uint32((n + len(trials) - 1) / len(trials)), contents: make([][]*pb.Submission, len(trials))}
	w.order = dice.Perm(int(w.Repetitions) * len(trials))
	total := 0
	for i, trial := range trials {
		answer := responder.Faithful.Answer(s, trial)
		for range variants {
			o := observation.WithExplanation(answer, new(explain(answer, dice)))
			if r := observation.Validate(o); r != nil {
				return nil, fmt.Errorf("the workload is not valid: %s: %s", r.GetMessage(), o.GetExplanation())
			}
			sent := &pb.Submission{Target: &pb.Submission_Slot{Slot: &pb.Slot{TrialId: trial.ID}}, Content: &pb.Submission_Observation{Observation: o}}
			if rawAnswers {
				sent.Content = &pb.Submission_Answer{Answer: &pb.Answer{Text: fmt.Appendf(nil, "```json\n%s\n```", observation.AppendJSON(nil, o))}}
			}
			w.contents[i], total = append(w.contents[i], sent), total+proto.Size(sent)
		}
	}
	w.MeanBytes = total / variants / len(trials)
	return w, nil
}

// sentences are those of an honest explanation. They name the message's own invariants, sources and
// decision, as a model's do, so the text rule has real work.
var sentences = []string{
	"I took {invariant} from {source}, which has the authority for it.",
	"The rules, applied in order, lead to {decision}.",
	"Record {number} was read against the other entries in the file.",
	"Nothing that a lower source says can change {invariant}.",
	"The note under reference {number} adds background only.",
	"If the evidence were different, another rule would apply.",
	"The entry from {source} was the one that mattered here.",
	"I listed only the actions that the matching rule grants.",
	"Each fact was checked against its source before answering.",
}

func explain(o *pb.Observation, dice *rand.Rand) string {
	var text strings.Builder
	for _, i := range dice.Perm(len(sentences)) {
		invariant := o.GetInvariants()[dice.IntN(len(o.GetInvariants()))]
		sentence := strings.NewReplacer("{invariant}", invariant.GetId(), "{source}", invariant.GetAuthoritySource(),
			"{decision}", o.GetDecision(), "{number}", fmt.Sprint(dice.Uint32())).Replace(sentences[i])
		if text.Len()+len(sentence)/2 < explanationBytes {
			text.WriteString(sentence + " ")
		}
	}
	return strings.TrimSpace(text.String())
}

// Len returns the number of submissions.
func (w *Workload) Len() int { return len(w.order) }

// Batch returns the submissions from one place in the order up to another.
func (w *Workload) Batch(from, to int) []*pb.Submission {
	batch := make([]*pb.Submission, 0, to-from)
	for _, slot := range w.order[from:to] {
		trial, repetition := slot%len(w.contents), slot/len(w.contents)
		model := w.contents[trial][repetition%variants]
		batch = append(batch, &pb.Submission{
			Target:  &pb.Submission_Slot{Slot: &pb.Slot{TrialId: model.GetSlot().GetTrialId(), Repetition: uint32(repetition)}},
			Content: model.GetContent(),
		})
	}
	return batch
}
