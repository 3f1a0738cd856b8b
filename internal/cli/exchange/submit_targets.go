package exchange

import (
	"crypto/sha256"
	"iter"

	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// targets gives the lines of a file their keys, and their corrections the right entries of this run.
type targets struct {
	run   *pb.RunDeclaration
	keys  client.ContentKeys
	moved answerfile.Renumbering
	// standing is what fills each key or slot, if lines are to supersede it.
	standing map[target]filling
}

type target struct {
	name       string
	repetition uint32
}

type filling struct {
	index      uint64
	supersedes *uint64
	content    [sha256.Size]byte
}

func newTargets(run *pb.RunDeclaration) *targets {
	return &targets{run: run, moved: answerfile.Renumbering{RunID: run.GetRunId()}}
}

func targetOf(s *pb.Submission) target {
	return target{s.GetKey() + s.GetSlot().GetTrialId(), s.GetSlot().GetRepetition()}
}

func (t *targets) loadStanding(submissions iter.Seq2[*pb.StoredSubmission, error]) error {
	t.standing = map[target]filling{}
	for stored, err := range submissions {
		if err != nil {
			return err
		}
		if submission.Fills(stored.GetResult().GetVerdict()) {
			s := stored.GetSubmission()
			t.standing[targetOf(s)] = filling{stored.GetResult().GetIndex(), s.Supersedes, contentOf(s)}
		}
	}
	return nil
}

func contentOf(s *pb.Submission) [sha256.Size]byte {
	s = proto.CloneOf(s)
	s.Supersedes = nil
	return submission.Fingerprint(s)
}

// assign completes a line's submission. It reports false, having changed nothing, if the line
// corrects one whose result may be among those still awaited.
func (t *targets) assign(m answerfile.Message, awaiting bool) bool {
	s := m.Submission
	if awaiting && t.moved.Awaits(m) {
		return false
	}
	t.moved.Apply(m)
	if t.run.GetSuite() == nil {
		t.keys.Assign(s)
	}
	if filled, ok := t.standing[targetOf(s)]; ok && filled.content == contentOf(s) {
		s.Supersedes = filled.supersedes // So it is a duplicate.
	} else if ok {
		s.Supersedes = &filled.index
	}
	return true
}
