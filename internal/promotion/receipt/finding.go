package receipt

import (
	"fmt"
	"slices"
)

// Finding is one thing that a verifier has to say about a receipt.
type Finding struct {
	// Code is stable. Where eqr00 has one for the same cause, it is the same.
	Code    string `json:"code"`
	Effect  Effect `json:"effect"`
	Message string `json:"message"`
}

// Effect is what a finding does to the result.
type Effect string

// The effects.
const (
	// Invalidates makes the receipt Invalid.
	Invalidates Effect = "invalid"
	// Hinders makes it Unverifiable: the verifier lacks something of its own.
	Hinders Effect = "unverifiable"
	// Disqualifies leaves it valid, but local trust does not let it count.
	Disqualifies Effect = "disqualifying"
	// Notes changes nothing.
	Notes Effect = "note"
)

type findings []Finding

func (f *findings) add(effect Effect, code, format string, args ...any) {
	*f = append(*f, Finding{Code: code, Effect: effect, Message: fmt.Sprintf(format, args...)})
}

func (f *findings) refuse(code, format string, args ...any) {
	f.add(Invalidates, code, format, args...)
}

func (f findings) any(effect Effect) bool {
	return slices.ContainsFunc(f, func(found Finding) bool { return found.Effect == effect })
}
