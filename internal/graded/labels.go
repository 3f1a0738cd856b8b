package graded

import (
	"slices"
	"strings"
)

// The labels of a graded observation. They survive redaction, so they hold codes and digests, never a
// grader's or an error's text.
const (
	// LabelEpoch counts from 1, which it is if left out.
	LabelEpoch = "epoch"
	// LabelSample is the sample's id, where Unescape cannot give it back.
	LabelSample = "sample"
	// The SHA-256 of what stays in the lab's log, in hex.
	LabelInput  = "input_sha256"
	LabelTarget = "target_sha256"
	LabelOutput = "output_sha256"
	// LabelCause says why the unknown invariants are unknown. With "." and an invariant's id after it, it
	// says so of that one.
	LabelCause = "cause"
	// LabelEdited lists the invariants that were edited, between spaces, or is AllEdited.
	LabelEdited = "edited"
	AllEdited   = "*"
	// LabelAbstained, with "." and an invariant's id after it, lists the graders that gave no verdict on it.
	LabelAbstained = "abstained"
)

// The causes that the figures single out, or derive for themselves.
const (
	CauseError    = "error"
	CauseMissing  = "missing"
	CauseOffScale = "off_scale"
	CauseConflict = "conflict"
	CauseAbsent   = "absent"
	CauseUnstated = "unstated"
)

// statedCauses are those that a label can give.
var statedCauses = []string{CauseError, "grader_error", "unscored", "blank", "abstained", "unreadable"}

func causeOf(labels map[string]string, id string) string {
	cause, ok := labels[LabelCause+"."+id]
	if !ok {
		cause = labels[LabelCause]
	}
	if !slices.Contains(statedCauses, cause) {
		return CauseUnstated
	}
	return cause
}

func isEdited(labels map[string]string, id string) bool {
	edited := labels[LabelEdited]
	return edited == AllEdited || edited != "" && slices.Contains(strings.Split(edited, " "), id)
}
