package answerfile

import (
	"bytes"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// commonMembers are those that Guess reads.
var commonMembers = []string{`"trial_id"`, `"repetition"`, `"observation"`, `"answer"`, `"finish_reason"`, `"input_tokens"`, `"output_tokens"`}

type guesser struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
}

var guessers = sync.Pool{New: func() any { return new(guesser) }}

// Guess is a faster Decode for the commonest lines, and reports false for any other. It leaves some
// checks to the judging of the observation, so its message is the one that Decode would give only if
// it then fills its slot. It is safe for concurrent use.
func (item Item) Guess() (Message, bool) {
	g := guessers.Get().(*guesser)
	defer guessers.Put(g)
	g.input = *bytes.NewBuffer(item.value.Data)
	g.decoder.Reset(&g.input, jsontext.AllowDuplicateNames(true))
	var l line
	if !g.read(&l) || l.TrialID == nil || (l.Observation == nil) == (l.Answer == nil) || g.decoder.InputOffset() != int64(len(item.value.Data)) {
		return Message{}, false
	}
	s := &pb.Submission{Target: &pb.Submission_Slot{Slot: &pb.Slot{TrialId: *l.TrialID, Repetition: uint32(l.Repetition)}}}
	if l.Answer != nil {
		return Message{Submission: s}, l.setContent(s) == nil
	}
	s.Content = &pb.Submission_ObservationJson{ObservationJson: l.Observation}
	return Message{Submission: s}, true
}

func (g *guesser) read(l *line) bool {
	data := g.input.Bytes()
	if token, err := g.decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for seen := 0; g.decoder.PeekKind() != '}'; {
		name, _ := g.decoder.ReadValue() // After an error it matches no member.
		i := slices.IndexFunc(commonMembers, func(member string) bool { return member == string(name) })
		if i < 0 || seen&(1<<i) != 0 {
			return false
		}
		seen |= 1 << i
		value, err := g.decoder.ReadValue()
		if end := int(g.decoder.InputOffset()); err != nil || !l.setCommon(commonMembers[i], data[end-len(value):end]) {
			return false
		}
	}
	_, err := g.decoder.ReadToken()
	return err == nil
}

func (l *line) setCommon(member string, value unchecked) bool {
	switch member {
	case `"trial_id"`:
		l.TrialID = new(string(value.text()))
	case `"finish_reason"`:
		l.FinishReason = string(value.text())
	case `"answer"`:
		l.Answer = value
	case `"observation"`:
		l.Observation = value
		return value[0] == '{'
	default:
		n, err := strconv.ParseUint(string(value), 10, 32)
		switch member {
		case `"repetition"`:
			l.Repetition = count(n)
		case `"input_tokens"`:
			l.InputTokens = new(count(n))
		default:
			l.OutputTokens = new(count(n))
		}
		return err == nil
	}
	return value[0] == '"'
}
