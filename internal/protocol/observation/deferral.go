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
	// Every identifier passes through here, so its last letters spare nearly all of them the pattern.
	var room [maxDeferralBytes]byte
	switch string(lastLetters(room[:4], s)) {
	case "tion", "text", "bove", "elow":
		if deferral.MatchString(string(lastLetters(room[:], s))) {
			return reason.Reject(reason.FieldDefersToText, "", "%s points to free text, which never fills a field; give the value itself", reason.Quote(s))
		}
	}
	return nil
}

// lastLetters returns as many of the last ASCII letters of s as fit in room, in lower case.
func lastLetters(room []byte, s string) []byte {
	n := len(room)
	for i := len(s) - 1; i >= 0 && n > 0; i-- {
		if c := s[i] | 0x20; 'a' <= c && c <= 'z' {
			n--
			room[n] = c
		}
	}
	return room[n:]
}
