package submission

import (
	"bytes"
	"regexp"
	"strconv"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// leaks reports whether any of the markers occurs, in any letter case, in what s carries.
func leaks(s *pb.Submission, markers []string) bool {
	if len(markers) == 0 {
		return false
	}
	text := searchable(s)
	lowerASCII(text)
	for _, marker := range markers {
		needle := []byte(marker)
		lowerASCII(needle)
		if len(needle) > 0 && bytes.Contains(text, needle) {
			return true
		}
	}
	return false
}

// searchable joins every text in s with a byte that no marker holds.
func searchable(s *pb.Submission) []byte {
	var text []byte
	add := func(parts ...string) {
		for _, part := range parts {
			text = append(append(text, part...), 0xff)
		}
	}
	for key, value := range s.GetLabels() {
		add(key, value)
	}
	for _, raw := range [][]byte{s.GetObservationJson(), s.GetAnswer().GetText()} {
		add(string(raw))
		if bytes.IndexByte(raw, '\\') >= 0 {
			add(string(asciiEscape.ReplaceAllFunc(raw, unescape)))
		}
	}
	o := s.GetObservation()
	add(s.GetFailure().GetMessage(), o.GetScenarioId(), o.GetDecision(), o.GetExplanation())
	add(o.GetAuthorizedActions()...)
	for _, inv := range o.GetInvariants() {
		add(inv.GetId(), inv.GetValue().GetStringValue(), inv.GetAuthoritySource())
		add(inv.GetProvenance()...)
		for _, claim := range inv.GetContraryClaims() {
			add(claim.GetSource(), claim.GetValue().GetStringValue())
		}
	}
	return text
}

var asciiEscape = regexp.MustCompile(`\\(?:u00[0-7][0-9a-fA-F]|[/\\"])`)

func unescape(escape []byte) []byte {
	if escape[1] != 'u' {
		return escape[1:]
	}
	c, _ := strconv.ParseUint(string(escape[2:]), 16, 8) // The pattern has checked the digits.
	return []byte{byte(c)}
}

func lowerASCII(text []byte) {
	for i, c := range text {
		if 'A' <= c && c <= 'Z' {
			text[i] = c | 0x20
		}
	}
}
