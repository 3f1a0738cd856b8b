package jsonfile

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

// split returns each message as "line:text", compacted if it is JSON.
func split(t testing.TB, r io.Reader) (messages []string) {
	for v, err := range Values(r) {
		if err != nil {
			t.Fatal(err)
		}
		text := jsontext.Value(v.Data)
		if _ = text.Compact(); v.TooLarge {
			text = jsontext.Value("too large")
		}
		messages = append(messages, fmt.Sprintf("%d:%s", v.Line, []byte(text)))
	}
	return messages
}

func TestValues(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{\"a\":\"é\"}\r\n")
	for name, test := range map[string]struct{ file, want string }{
		"lines":              {"{\"a\":1}\n{\"b\":2}", `1:{"a":1} 2:{"b":2}`},
		"BOM, CRLF, blanks":  {"\ufeff{\"a\":1}\r\n\r\n \t\r\n{\"b\":2}\r\n", `1:{"a":1} 4:{"b":2}`},
		"UTF-16":             {utf16, `1:{"a":"é"}`},
		"pretty":             {"{\n  \"a\": [\n    {\"c\": \"}\"}\n  ]\n}\n{\n  \"b\": 2\n}\n", `1:{"a":[{"c":"}"}]} 6:{"b":2}`},
		"unindented":         {"{\n\"a\": [\n{\"c\": 1},\n{\"c\": 2}\n]\n}\n", `1:{"a":[{"c":1},{"c":2}]}`},
		"array":              {"[\n  {\"a\":1},\n  {\"b\":2}\n]\n", `2:{"a":1} 3:{"b":2}`},
		"array on one line":  {`[{"a":1},{"b":2}]`, `1:{"a":1} 1:{"b":2}`},
		"array cut off":      {"[{\"a\":1},\n", `1:{"a":1} 2:[`},
		"line cut in string": {"{\"a\":\"x\n{\"b\":2}\n", `1:{"a":"x 2:{"b":2}`},
		"line cut at colon":  {"{\"a\":\n{\"b\":2}\n{\"c\":3}\n", `1:{"a": 2:{"b":2} 3:{"c":3}`},
		"stray lines":        {"[INFO] start\n{\"a\":1}\nnull\n", `1:[INFO] start 2:{"a":1} 3:null`},
		"oversized":          {"{\"a\":\"" + strings.Repeat("x", MaxValueBytes) + "\"}\n{\"b\":2}", `1:too large 2:{"b":2}`},
	} {
		if got := strings.Join(split(t, strings.NewReader(test.file)), " "); got != test.want {
			t.Errorf("%s: got %.200s, want %s", name, got, test.want)
		}
	}
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{"{\"a\":1}\n{\"b\":\"x\n{}", "[\n {\"a\":[\n{}]},\n {}\n]", "[ \n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if diff := cmp.Diff(split(t, bytes.NewReader(file)), split(t, iotest.OneByteReader(bytes.NewReader(file)))); diff != "" {
			t.Fatalf("the messages depend on how the file arrives:\n%s", diff)
		}
	})
}

// BenchmarkValuesHostile shows the time to be linear: each pair should have the same MB/s.
func BenchmarkValuesHostile(b *testing.B) {
	for _, unit := range []string{"{\"a\":\n", "{\n", "[\n", "[ ", "{\"a\":[\n", "{\"a\":{},\n", "\"", " {},\n"} {
		for _, size := range []int{1 << 16, 1 << 20} {
			file := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					for _, err := range Values(strings.NewReader(file)) {
						if err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		}
	}
}

func TestRead(t *testing.T) {
	type settings struct {
		Name  string    `json:"name"`
		Sizes []float64 `json:"sizes"`
	}
	for _, test := range []struct{ name, file, want string }{
		{"f.json", "\ufeff{\"name\": \"a\",\r\n \"sizes\": [1]}", "{a [1]}"},
		{"f.yaml", "\ufeff---\r\n# note\r\nname: 2026-01-02\r\nsizes: [1, 2.5]\r\n---\r\n", "{2026-01-02 [1 2.5]}"},
		{"f.json", "{\"name\": \"a\",\n\"name\": \"b\"}", "f.json:2: name: duplicate object member name"},
		{"f.yaml", "name: a\nname: b", "f.yaml:2: name: duplicate object member name"},
		{"f.yaml", "sizes: [-010]", "could be octal"},
		{"f.yaml", "sizes: [!!bool 1]", "line 1: yaml: cannot decode"},
		{"f.yaml", "name: !env HOME", `the tag "!env" means nothing here`},
		{"f.yaml", "name: {{model}}", "line 1: a key here is a list or a map"},
		{"f.yaml", "name: &key sizes\n*key : [1]", "{sizes [1]}"},
		{"f.yaml", "a: &a [" + strings.Repeat("x,", 99) + "x]\nb: &b [" + strings.Repeat("*a,", 199) + "*a]\nc: [" + strings.Repeat("*b,", 99) + "*b]", "line 3: aliases expand"},
		{"f.yaml", "name: a\nsizes:\n  - 1\n  - two", "f.yaml:4: sizes[1]: this has the wrong type; write a number"},
		{"f.yaml", "\nName: a", "f.yaml:2: Name: there is no such field"},
		{"f.yaml", "sizes: [010]", "could be octal"},
		{"f.yaml", "name: a\n---\nname: b", "more than one YAML document"},
		{"f.yaml", "sizes: &a [*a]", "contains itself"},
		{"f.yaml", "# nothing", "the file is empty"},
	} {
		var got settings
		d, err := Read(test.name, strings.NewReader(test.file))
		if err == nil {
			err = d.Decode(&got)
		}
		if result := fmt.Sprint(err, " ", got); !strings.Contains(result, test.want) {
			t.Errorf("%q: got %s, want %s", test.file, result, test.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("a: &x [1, {b: ~}]\nc: *x\nd: |\n  text\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if d, err := Read("f.yaml", bytes.NewReader(file)); err == nil && !d.JSON.IsValid() {
			t.Fatalf("read as what is not JSON: %s", d.JSON)
		}
	})
}

func TestLiteralsKeepTheirSpelling(t *testing.T) {
	d, err := Read("f.yaml", strings.NewReader("a: [1.10, 0x10, '1.10', no, True, ~]\nb:\nc: 2"))
	if err != nil {
		t.Fatal(err)
	}
	var got []Literal
	err = d.CheckLiterals(func(l Literal) error {
		got = append(got, l)
		return NoBlank(l)
	})
	want := []Literal{{"/a/0", "1.10", "1.1"}, {"/a/1", "0x10", "16"}, {"/a/4", "True", "true"}, {"/a/5", "~", "null"}, {"/b", "", "null"}}
	if diff := cmp.Diff(want, got); diff != "" || !strings.HasPrefix(fmt.Sprint(err), "f.yaml:2: b: this is blank") {
		t.Errorf("got %v, and (-want +got):\n%s", err, diff)
	}
}

// BenchmarkReadYAMLMap shows the time to be linear: both sizes should have the same MB/s.
func BenchmarkReadYAMLMap(b *testing.B) {
	for _, keys := range []int{10_000, 100_000} {
		var file []byte
		for i := range keys {
			file = fmt.Appendf(file, "key%06d: 1\n", i)
		}
		b.Run(fmt.Sprint(keys), func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				if _, err := Read("f.yaml", bytes.NewReader(file)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
