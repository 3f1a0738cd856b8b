package logs_test

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/evidex-protocol/evidex/internal/formats/logs"
	"github.com/evidex-protocol/evidex/internal/formats/table"
)

var wide = logs.Options{Table: table.Options{
	ID: "id", Graders: []string{"ann", "bob"}, Score: []string{"ok", "mark"}, Unknown: []string{"unsure"}, Explanation: "why",
}}

const wideFigures = `
	run 4x1
	verdict: 2/4 mean 0.5 of 0..1 abstained=1 conflict=1
	ann ~ bob: 0.5 of 2
	ok: 3/4 mean 0.6667 of 0..1 blank=1
	mark: 3/4 mean 1.583 blank=1`

func delimited(t rapid.TB, rows [][]string, separator rune) string {
	var out strings.Builder
	w := csv.NewWriter(&out)
	if w.Comma = separator; w.WriteAll(rows) != nil {
		t.Fatal(w.Error())
	}
	return out.String()
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	clean := sample(t, "verdicts.csv")
	rows, err := csv.NewReader(strings.NewReader(clean)).ReadAll()
	check(t, err)
	semicolons, tabs := delimited(t, rows, ';'), delimited(t, rows, '\t')
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edited(t, tabs, "\n", "\r\n"))
	check(t, err)
	want := verdicts(t, read(t, wide, "testdata/verdicts.csv")[0])
	for name, content := range map[string]string{
		"clean":               clean,
		"semicolons":          edited(t, semicolons, "0.5", "0,5", "1.25", "1,250"),
		"quoted commas":       edited(t, clean, "0.5", `"0,5"`, "1.25", "125%"),
		"tabs":                tabs,
		"tabs stripped":       edited(t, tabs, "\t\n", "\n"),
		"UTF-16":              utf16,
		"a byte order mark":   "\ufeff" + clean,
		"old Mac line ends":   edited(t, clean, "\n", "\r"),
		"Excel's hint":        "sep=;\n" + semicolons,
		"a title":             "\"Final\" verdicts, May; by Ann\n\n" + clean,
		"a padded title":      "Verdicts;;;;;\n;;;;;\n" + semicolons,
		"empty rows":          edited(t, clean, "\nq", "\n\n,,,,,\n \nq") + ",,,,,\n\n",
		"the header again":    edited(t, clean, "q3,", "id,ann,bob,ok,mark,why\nq3,"),
		"letter case":         edited(t, clean, "q2,pass,fail", "q2,PASS,fail", "q3,fail", "q3,Fail", "true", "TRUE", "false", "False", "unsure", "Unsure", "id,ann,", "ID,ann,"),
		"spaces":              edited(t, clean, ",pass", ", pass ", `,"`, `, "`, ",bob", ", bob"),
		"R's missing values":  edited(t, clean, "fail,,true,,", "fail,NA,true,#N/A,"),
		"no last line end":    strings.TrimSpace(clean),
		"an empty last field": edited(t, clean, "Café.", "Café.,,"),
		"typed":               "```csv\n" + edited(t, clean, "q2,pass,", "q2,Pass.,", "q3,fail", "q3,ｆａｉｌ", ",3,", ",３,") + "```\n",
		"gzip":                gzipped(t, clean),
		"JSON Lines": `{"id":"q1","ann":"pass","bob":"pass","ok":true,"mark":0.5,"why":"Right, and \"neat\"."}
			{"id":"q2","ann":"pass","bob":"fail","ok":false,"mark":1.25,"why":"Two\nlines."}
			{"id":"q3","ann":"fail","ok":true,"mark":NaN,"why":"Café."}
			{"id":"q4","ann":"unsure","bob":"unsure","ok":null,"mark":"3"}`,
	} {
		t.Run(name, func(t *testing.T) {
			runs := read(t, wide, save(t, "table", content))
			wantLines(t, figures(t, runs), wideFigures)
			wantLines(t, verdicts(t, runs[0]), strings.Join(want, "\n"))
		})
	}
	wantLines(t, want[:1], `q1#1 verdict: ann=pass "Right, and \"neat\"." bob=pass`)
}

func TestTableLayouts(t *testing.T) {
	const long = "item,judge,grade\n1,ann,A\n1,Bob,B\n2,ann,b\n2,bob,B\n3,ann,A\n3,ann,B\n"
	grade := []string{"grade"}
	for name, test := range map[string]struct {
		content string
		options table.Options
		want    string
	}{
		"long":              {long, table.Options{ID: "item", GraderColumn: "judge", Score: grade}, "run 3x1\n grade: 1/3 conflict=2\n ann ~ Bob: 0.5 of 2"},
		"long, settled":     {long, table.Options{ID: "item", GraderColumn: "judge", Score: grade, Authority: "bob", Scale: "a=4,b=3,f=0"}, "run 3x1\n grade: 2/3 mean 3 of 0..4 conflict=1\n ann ~ Bob: 0.5 of 2"},
		"rows as samples":   {long, table.Options{Score: grade, Scale: "A=1,C=0"}, "run 6x1\n grade: 2/6 mean 1 of 0..1 off_scale=4"},
		"an id of two":      {"a,b,grade\nx/,y,1\nx,/y,0\n", table.Options{ID: "a,b", Score: grade}, "run 2x1\n grade: 2/2 mean 0.5 of 0..1"},
		"a gold column":     {"gold,a,b\n1,1,2\n2,Tie,0\n", table.Options{Graders: []string{"a", "b"}, Authority: "gold", Score: []string{"winner"}, Scale: "tie=0"}, "run 2x1\n winner: 2/2 mean 1.5\n a ~ b: 0.5 of 2\n a ~ gold: 0.5 of 2\n b ~ gold: 0 of 2"},
		"0 abstains":        {"grade\n0.0\n4\n\"\"\n\n", table.Options{Score: grade, Unknown: []string{"0"}}, "run 3x1\n grade: 1/3 mean 4 abstained=1 blank=1"},
		"commas in labels":  {"grade\n\"Yes, fully\"\n5\" nail\n", table.Options{Score: grade, Scale: `"Yes, fully=1", 5" nail=0`}, "run 2x1\n grade: 2/2 mean 0.5 of 0..1"},
		"numbers as labels": {"grade\n1.0\n2\n2\n7\n", table.Options{Score: grade, Scale: "1=0,2=1"}, "run 4x1\n grade: 3/4 mean 0.6667 of 0..1 off_scale=1"},
		"Inspect's grades":  {"grade\nC\nP\n", table.Options{Score: grade}, "run 2x1\n grade: 2/2 mean 0.75 of 0..1"},
		"groups":            {"n;grade\n1;1.234,5\n2;1,234.5\n", table.Options{Score: grade}, "run 2x1\n grade: 2/2 mean 1234"},
		"nested members":    {`[{"g":{"v":"yes"}},{"g":{"v":"No"}}]`, table.Options{Score: []string{"g.v"}}, "run 2x1\n g.v: 2/2 mean 0.5 of 0..1"},
		"quotes in raw TSV": {"said\tgrade\n\"Hi\" he said\t1\n\"open\t0\nsix\"\t1\n5\" disk\t0\n", table.Options{Score: grade}, "run 4x1\n grade: 4/4 mean 0.5 of 0..1"},
		"epochs and models": {
			"m,id,try,grade\notter,1,0,1\notter,1,1,0\notter,2,1,1\nstoat,1,0,0\n", table.Options{ID: "id", EpochColumn: "try", ModelColumn: "m", Score: grade},
			"run otter 2x2\n grade: 3/4 mean 0.75 of 0..1 missing=1\n run stoat 1x1\n grade: 1/1 mean 0 of 0..1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantLines(t, figures(t, read(t, logs.Options{Table: test.options}, save(t, "table", test.content))), test.want)
		})
	}
}

func TestTableFaults(t *testing.T) {
	clean := sample(t, "verdicts.csv")
	for want, content := range map[string]string{
		`line 6: an earlier row has the id "q1"`: edited(t, clean, "q4", "q1"),
		"line 5: the row has no id":              edited(t, clean, "q3", ""),
		"line 2: the row has 7 cells":            edited(t, clean, "0.5", "0,5"),
		"line 2: a quote opens a cell":           edited(t, clean, `""neat""`, `"neat"`),
		"line 6: a quote opens a cell":           edited(t, clean, ",3,", `,3,"cut`),
		`line 3: the comma in "1,250"`:           edited(t, clean, "1.25", `"1,250"`),
		"line 5: the text is not UTF-8":          edited(t, clean, "é", "\xe9"),
		"not text in UTF-8":                      strings.Join(strings.Split(clean, ""), "\x00"),
		`--graders: there is no column "bob"`:    edited(t, clean, "bob", "rob"),
		`--score: 2 columns are named "ok"`:      edited(t, clean, "why\n", "why,ok\n"),
		"no row below its header":                "id,ann,bob,ok,mark,why\n",
		`"Total", looks like a total`:            clean + "Total,,,,4.75,\n",
		"the file is empty":                      "\n",
		"line 2: the row is not a JSON object":   "{\"id\":1}\n7\n",
	} {
		wantError(t, wide, save(t, "table", content), want)
	}
	mark := []string{"mark"}
	for want, options := range map[string]table.Options{
		"is not LABEL=NUMBER":               {Score: mark, Scale: "pass"},
		"has two numbers":                   {Score: mark, Scale: "a=1,a=0"},
		"need --id":                         {Score: mark, GraderColumn: "ann"},
		"give one of them":                  {Graders: mark, GraderColumn: "ann"},
		`no row has the grader "eve"`:       {Score: mark, ID: "id", GraderColumn: "ann", Authority: "eve"},
		"line 5: the row names no grader":   {Score: mark, ID: "id", GraderColumn: "bob"},
		`--authority: there is no column "`: {Graders: mark, Authority: "eve"},
	} {
		wantError(t, logs.Options{Table: options}, "testdata/verdicts.csv", want)
	}
}

func TestTableWithoutFlagsGetsAdvice(t *testing.T) {
	for content, want := range map[string]string{
		"May, final\n\nid;text;Is correct?\n1;a;yes\n2;b;no\n": `columns "id", "text", "Is correct?"; say which hold the verdicts, as in` + "\n  --id id --score 'Is correct?'\n",
		"idx\tjudge1\tjudge2\n1\ta\tb\n":                       "--id idx --graders judge1,judge2\n",
		`{"item":1,"grader":"ann","label":"a"}`:                "--id item --grader-column grader --score label\n",
		"id,Model,repeat,score\n1,a,1,1\n":                     "--id id --epoch-column repeat --model-column Model --score score\n",
		"id,judge_reason,judge_score\n1,a,1\n":                 "--id id --score judge_score\n",
		"a,\x1b[2J\n1,2\n":                                     "--score COLUMN\n",
	} {
		wantError(t, logs.Options{}, save(t, "table", content), want)
	}
}

func TestWhatEncodingCSVWritesIsReadBack(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rows, want := [][]string{{"why", "grade", "note"}}, []string{}
		text := rapid.StringOf(rapid.SampledFrom([]rune("a é,;|\"\n")))
		for i := range rapid.IntRange(1, 5).Draw(rt, "rows") {
			why := text.Draw(rt, "why")
			rows, want = append(rows, []string{why, "1", text.Draw(rt, "note")}), append(want, fmt.Sprintf("%d#1 grade: =1 %q", i+1, strings.TrimSpace(why)))
			want[i] = strings.TrimSuffix(want[i], ` ""`)
		}
		content := delimited(rt, rows, rapid.SampledFrom([]rune(",;\t")).Draw(rt, "separator"))
		runs, cleanup, err := logs.Read([]string{"-"}, logs.Options{Stdin: strings.NewReader(content), Table: table.Options{Score: []string{"grade"}, Explanation: "why"}})
		defer cleanup()
		if err != nil {
			rt.Fatal(err)
		}
		if diff := cmp.Diff(want, verdicts(t, runs[0])); diff != "" {
			rt.Fatalf("%q:\n%s", content, diff)
		}
	})
}
