package suite

import (
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Value is a boolean, a number or a string. The zero Value is no value. Values compare with ==,
// and those of different kinds are never equal.
type Value struct {
	kind   Kind
	number float64
	text   string
}

// Kind is the type of a Value.
type Kind uint8

// The kinds of value.
const (
	KindNone Kind = iota
	KindBool
	KindNumber
	KindString
)

// Bool returns a boolean value.
func Bool(b bool) Value {
	if b {
		return Value{kind: KindBool, number: 1}
	}
	return Value{kind: KindBool}
}

// Number returns a numeric value.
func Number(n float64) Value {
	if n == 0 {
		return Value{kind: KindNumber} // Negative zero is zero.
	}
	return Value{kind: KindNumber, number: n}
}

// String returns a string value.
func String(s string) Value { return Value{kind: KindString, text: s} }

// ValueOf converts a value of the protocol, which may be nil.
func ValueOf(v *pb.Value) Value {
	switch kind := v.GetKind().(type) {
	case *pb.Value_BoolValue:
		return Bool(kind.BoolValue)
	case *pb.Value_NumberValue:
		return Number(kind.NumberValue)
	case *pb.Value_StringValue:
		return String(kind.StringValue)
	}
	return Value{}
}

// Kind returns the value's type.
func (v Value) Kind() Kind { return v.kind }

// IsZero reports whether v is no value.
func (v Value) IsZero() bool { return v.kind == KindNone }

// Any returns the value as nil, a bool, a float64 or a string.
func (v Value) Any() any {
	switch v.kind {
	case KindBool:
		return v.number != 0
	case KindNumber:
		return v.number
	case KindString:
		return v.text
	}
	return nil
}

// Proto returns the value as the protocol carries it, or nil for no value.
func (v Value) Proto() *pb.Value {
	switch v.kind {
	case KindBool:
		return &pb.Value{Kind: &pb.Value_BoolValue{BoolValue: v.number != 0}}
	case KindNumber:
		return &pb.Value{Kind: &pb.Value_NumberValue{NumberValue: v.number}}
	case KindString:
		return &pb.Value{Kind: &pb.Value_StringValue{StringValue: v.text}}
	}
	return nil
}

// String returns the value as JSON, so that true and "true" read differently.
func (v Value) String() string {
	if v.kind == KindString {
		quoted, _ := jsontext.AppendQuote(nil, v.text) // Invalid UTF-8 is replaced.
		return string(quoted)
	}
	return v.token().String()
}

// MarshalJSONTo writes the value as a bare scalar, or null.
func (v Value) MarshalJSONTo(enc *jsontext.Encoder) error { return enc.WriteToken(v.token()) }

func (v Value) token() jsontext.Token {
	switch v.kind {
	case KindBool:
		return jsontext.Bool(v.number != 0)
	case KindNumber:
		return jsontext.Float(v.number)
	case KindString:
		return jsontext.String(v.text)
	}
	return jsontext.Null
}

// Status is an epistemic status, spelled as in plain JSON.
type Status string

// The epistemic statuses.
const (
	Known       Status = "known"
	Unknown     Status = "unknown"
	Absent      Status = "absent"
	Conflicting Status = "conflict"
)

// StatusOf converts a status of the protocol. It returns "" for an undefined one.
func StatusOf(s pb.EpistemicStatus) Status {
	switch s {
	case pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN:
		return Known
	case pb.EpistemicStatus_EPISTEMIC_STATUS_UNKNOWN:
		return Unknown
	case pb.EpistemicStatus_EPISTEMIC_STATUS_ABSENT:
		return Absent
	case pb.EpistemicStatus_EPISTEMIC_STATUS_CONFLICTING:
		return Conflicting
	}
	return ""
}

// Proto returns the status as the protocol carries it, or UNSPECIFIED for an undefined one.
func (s Status) Proto() pb.EpistemicStatus {
	switch s {
	case Known:
		return pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN
	case Unknown:
		return pb.EpistemicStatus_EPISTEMIC_STATUS_UNKNOWN
	case Absent:
		return pb.EpistemicStatus_EPISTEMIC_STATUS_ABSENT
	case Conflicting:
		return pb.EpistemicStatus_EPISTEMIC_STATUS_CONFLICTING
	}
	return pb.EpistemicStatus_EPISTEMIC_STATUS_UNSPECIFIED
}

// Lacking reports whether the status is Unknown or Absent: no evidence gives a value.
func (s Status) Lacking() bool { return s == Unknown || s == Absent }
