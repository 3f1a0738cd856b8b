package command

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestNothingSteersATerminalHoweverItIsSplit(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext, é 語 👩\u200d🔬\r\n": "plain\ttext, é 語 👩\u200d🔬\r\n",
		"\x1b[2J\a\x7f\u009b":           `\u001b[2J\u0007\u007f\u009b`,
		"a\u202eb\u2066c\u200f\u2028":   `a\u202eb\u2066c\u200f\u2028`,
		"PASS\rFAIL\r":                  `PASS\u000dFAIL\u000d`,
		"\x9b1m\xe2\x80":                `\ufffd1m\ufffd\ufffd`,
	} {
		for cut := range len(text) + 1 {
			var out, notes bytes.Buffer
			env := &Env{Out: &out, Err: &notes}
			finish := env.EscapeOut()
			for _, part := range []string{text[:cut], text[cut:]} {
				if n, err := env.Out.Write([]byte(part)); n != len(part) || err != nil {
					t.Fatal(n, err)
				}
			}
			finish()
			if env.Notef("%s", text); out.String() != want || notes.String() != want {
				t.Errorf("%q cut at %d: got %q and %q, want %q", text, cut, &out, &notes, want)
			}
		}
	}
}

func TestEscapedJSONMeansTheSame(t *testing.T) {
	const text = "\\\u202e\x7f\u009b\x1b\r\u2029"
	var out bytes.Buffer
	env := &Env{Out: &out, JSON: true}
	defer env.EscapeOut()()
	var got string
	if err := env.Print(text, ""); err != nil || json.Unmarshal(out.Bytes(), &got) != nil || got != text || bytes.ContainsAny(out.Bytes(), text[1:]) {
		t.Errorf("%q was printed as %q: %v", text, &out, err)
	}
}
