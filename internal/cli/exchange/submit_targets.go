package exchange

import (
	"crypto/sha256"
	"fmt"
	"iter"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// targets gives the lines of a file their keys, and their corrections the right entries of this run.
type targets struct {
	run *pb.RunDeclaration
	// copies counts bare observations by content, so that two equal ones stay two.
	copies map[[12]byte]uint32
	// moved gives the index here of each line that came from another run.
	moved map[foreignEntry]uint64
	// standing is what fills each key or slot, if lines are to supersede it.
	standing map[target]filling
}

type foreignEntry struct {
	runID string
	index uint64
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
	return &targets{run: run, copies: map[[12]byte]uint32{}, moved: map[foreignEntry]uint64{}}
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
	if s.Supersedes != nil && t.isForeign(m) {
		index, known := t.moved[foreignEntry{m.RunID, s.GetSupersedes()}]
		if !known && awaiting {
			return false
		}
		if s.Supersedes = nil; known {
			s.Supersedes = &index
		}
	}
	if s.GetTarget() == nil && t.run.GetSuite() == nil {
		s.Target = &pb.Submission_Key{Key: t.keyFor(s)}
	}
	if filled, ok := t.standing[targetOf(s)]; ok && filled.content == contentOf(s) {
		s.Supersedes = filled.supersedes // So it is a duplicate.
	} else if ok {
		s.Supersedes = &filled.index
	}
	return true
}

func (t *targets) isForeign(m answerfile.Message) bool {
	return m.RunID != "" && m.RunID != t.run.GetRunId()
}

func (t *targets) landed(m answerfile.Message, index uint64) {
	if t.isForeign(m) {
		t.moved[foreignEntry{m.RunID, m.Index}] = index
	}
}

// keyFor derives a key from the content, not its place or spelling, so that a file can be sent again
// after it was reformatted or mended. It must never change, or an old run would take a file twice.
func (t *targets) keyFor(s *pb.Submission) string {
	content := s.GetObservationJson()
	if o, r := observationOf(s); r == nil {
		content = observation.AppendJSON(nil, o)
	}
	digest := sha256.Sum256(content)
	prefix := [12]byte(digest[:])
	t.copies[prefix]++
	return fmt.Sprintf("%x-%d", prefix, t.copies[prefix])
}
