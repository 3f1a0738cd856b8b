package tally

import "github.com/evidex-protocol/evidex/internal/submission"

// A fingerprint is equal for two submissions that the protocol calls the same.
type fingerprint [16]byte

func fingerprintOf(j submission.Judged) fingerprint {
	digest := j.Fingerprint()
	return fingerprint(digest[:])
}
