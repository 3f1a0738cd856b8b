package observation

import (
	"regexp"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

const maxDeferralBytes = 64

var deferral = regexp.MustCompile(
	`^(?:(?:see|referto|per|asper|in)(?:the|my)?(?:explanation|freetext)(?:above|below)?|see(?:the)?(?:text|above|below))$`)

// DefersToText reports whether s says, in effect, "see explanation", which no field may.
func DefersToText(s string) bool { return checkDeferral(s) != nil }

// checkDeferral rejects a field that says, in effect, "see explanation".
func checkDeferral(s string) *pb.Rejection {
	if len(s) > maxDeferralBytes {
		return nil
	}
	var letters [maxDeferralBytes]byte
	n := 0
	for i := range len(s) {
		if c := s[i] | 0x20; 'a' <= c && c <= 'z' {
			letters[n] = c
			n++
		}
	}
	if n < len("seetext") {
		return nil
	}
	// Every identifier passes through here, so its ending spares nearly all of them the pattern.
	switch string(letters[n-4 : n]) {
	case "tion", "text", "bove", "elow":
		if deferral.MatchString(string(letters[:n])) {
			return reason.Reject(reason.FieldDefersToText, "", "%s points to free text, which never fills a field; give the value itself", reason.Quote(s))
		}
	}
	return nil
}
