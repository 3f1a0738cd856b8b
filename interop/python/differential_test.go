package python_test

import (
	"strings"
	"testing"

	"github.com/evidex-protocol/evidex/interop"
)

// TestDifferential gives both servers the same generated calls. It names outcomes that they must reach,
// so that a generator gone stale cannot pass by making only one kind of message.
func TestDifferential(t *testing.T) {
	result, err := interop.ExploreCommand(t.Context(), []string{command(t)}, interop.ExploreOptions{Sequences: 80, Timeout: 6 * interop.DefaultTimeout})
	if err != nil {
		t.Fatal(err)
	}
	if d := result.Difference; d != nil {
		t.Fatalf("%s\n%s", strings.Join(d.Problems, "\n"), d.Case)
	}
	for outcome := range strings.SplitSeq(strings.ReplaceAll(outcomes, "\n", " "), ", ") {
		if result.Outcomes[outcome] == 0 {
			t.Errorf("no call came to %s", outcome)
		}
	}
}

const outcomes = `BAD_IDENTIFIER, BAD_NUMBER, DUPLICATE_ID, DUPLICATE_MEMBER, FIELD_DEFERS_TO_TEXT, MISSING_FIELD, NO_INVARIANTS,
UNKNOWN_ENUM, UNKNOWN_FIELD, VALUE_FORBIDDEN, VALUE_REQUIRED, INVALID_JSON, WRONG_TYPE, TEXT_OVERRIDES_FIELD, TOO_LARGE,
ACCEPTED, duplicate, FAILED, ACCEPTED TEXT_OVERRIDES_FIELD,
REJECTED CONFLICT, REJECTED BAD_SUPERSEDES, REJECTED WRONG_TARGET, REJECTED SUITE_REQUIRED, REJECTED UNKNOWN_SLOT,
MALFORMED AMBIGUOUS_ANSWER, MALFORMED ANSWER_TRUNCATED, MALFORMED NO_OBSERVATION, MALFORMED INVALID_JSON,
Submit FAILED_PRECONDITION RUN_SEALED, GetReport OK, UploadSuite OK, UploadSuite INVALID_ARGUMENT INVALID_SUITE,
ListEntries PERMISSION_DENIED HELD_OUT, Unshare PERMISSION_DENIED NOT_OWNER, GetRun NOT_FOUND RUN_NOT_FOUND,
GetSuite NOT_FOUND SUITE_NOT_FOUND, OpenRun ALREADY_EXISTS REQUEST_ID_REUSED`
