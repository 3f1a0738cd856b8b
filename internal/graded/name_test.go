package graded_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

func TestEscape(t *testing.T) {
	for name, want := range map[string]string{
		"a/b-é#1": "a/b-é#1", "two words": "two%20words", "100%": "100%25", "": "%", "a\u00a0b\n": "a%C2%A0b%0A", "see_above": "%73ee_above",
	} {
		if got := graded.Escape(name); got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}

func TestAnyNameComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.OneOf(rapid.StringN(0, 30, 120), rapid.StringMatching(`[%~ 2A5]{0,8}`)).Draw(t, "name")
		if id := graded.Escape(name); !observation.IsIdentifier(id) || graded.Unescape(id) != name {
			t.Fatalf("it is escaped as %q, which gives %q", id, graded.Unescape(id))
		}
	})
}

func TestLongNamesStayDistinct(t *testing.T) {
	long := strings.Repeat("é ", 400)
	if a, b := graded.Escape(long+"a"), graded.Escape(long+"b"); a == b || !observation.IsIdentifier(a+"#10000000") {
		t.Errorf("got %q and %q", a, b)
	}
}
