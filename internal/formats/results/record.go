package results

import (
	"encoding/binary"
	"math"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// A record is a sample without its id and epoch, as a spool holds it. Only the process that wrote one ever
// reads it, so nothing is checked.
type record []byte

// The tags of a value in a record.
const (
	noValue = iota
	falseValue
	trueValue
	numberValue
	stringValue
)

func (r *record) putCount(n int) { *r = binary.AppendUvarint(*r, uint64(n)) }

func (r *record) count() int {
	n, size := binary.Uvarint(*r)
	*r = (*r)[size:]
	return int(n)
}

func (r *record) take(n int) (taken []byte) {
	taken, *r = (*r)[:n], (*r)[n:]
	return taken
}

func (r *record) putText(text string) {
	r.putCount(len(text))
	*r = append(*r, text...)
}

func (r *record) text() string { return string(r.take(r.count())) }

func (r *record) putValue(v *pb.Value) {
	switch kind := v.GetKind().(type) {
	case *pb.Value_BoolValue:
		if *r = append(*r, falseValue); kind.BoolValue {
			(*r)[len(*r)-1] = trueValue
		}
	case *pb.Value_NumberValue:
		*r = binary.LittleEndian.AppendUint64(append(*r, numberValue), math.Float64bits(kind.NumberValue))
	case *pb.Value_StringValue:
		*r = append(*r, stringValue)
		r.putText(kind.StringValue)
	default:
		*r = append(*r, noValue)
	}
}

func (r *record) value() *pb.Value {
	switch tag := r.count(); tag {
	case falseValue, trueValue:
		return Bool(tag == trueValue)
	case numberValue:
		return Number(math.Float64frombits(binary.LittleEndian.Uint64(r.take(8))))
	case stringValue:
		return Label(r.text())
	}
	return nil
}

func (r *record) putVerdicts(verdicts []Verdict) {
	r.putCount(len(verdicts))
	for _, v := range verdicts {
		r.putText(v.Grader)
		r.putText(string(v.Cause))
		r.putText(v.Rationale)
		r.putValue(v.Value)
		r.putValue(v.Written)
	}
}

func (r *record) verdicts(to []Verdict) []Verdict {
	for range r.count() {
		to = append(to, Verdict{Grader: r.text(), Cause: Cause(r.text()), Rationale: r.text(), Value: r.value(), Written: r.value()})
	}
	return to
}

// putSample writes a sample, with the number that a builder has for each of its scores.
func (r *record) putSample(s *Sample, numbers map[string]*Survey) {
	for _, digest := range []*Digest{&s.Input, &s.Target, &s.Output} {
		size := len(digest)
		if *digest == (Digest{}) {
			size = 0
		}
		r.putCount(size)
		*r = append(*r, digest[:size]...)
	}
	if s.Passed == nil {
		r.putValue(nil)
	} else {
		r.putValue(Bool(*s.Passed))
	}
	r.putText(string(s.Rest))
	r.putCount(len(s.Scores))
	for _, score := range s.Scores {
		r.putCount(numbers[score.Name].number)
		r.putText(score.Authority)
		r.putVerdicts(score.Verdicts)
		r.putVerdicts(score.Edits)
	}
}

// addTo merges the record into a sample, whose scores are listed by number.
func (r *record) addTo(s *Sample, scores []Score) {
	for _, digest := range []*Digest{&s.Input, &s.Target, &s.Output} {
		if taken := r.take(r.count()); *digest == (Digest{}) {
			copy(digest[:], taken)
		}
	}
	if passed := r.value(); passed != nil {
		s.Passed = new(passed.GetBoolValue())
	}
	if rest := r.text(); rest != "" {
		s.Rest = Cause(rest)
	}
	for range r.count() {
		score := &scores[r.count()]
		score.Authority = r.text()
		score.Verdicts = r.verdicts(score.Verdicts)
		score.Edits = r.verdicts(score.Edits)
	}
}
