package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/responder"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

func TestThePageInABrowser(t *testing.T) {
	// Markup is also in a prompt, a scenario's id, the model's name and a baseline's.
	document := strings.ReplaceAll(suitetest.Document, `"granted"`, `"\"><img/src=/injected>"`)
	s, err := suite.Parse([]byte(strings.Replace(document, `write?"`, `write? `+strconv.Quote(markup)[1:], 1)))
	if err != nil {
		t.Fatal(err)
	}
	run := scored(t, s, 1, faulty)
	run.Report.Declaration.System.Model = markup
	run.scripted = []responder.Result{{Name: "scripted", Summary: markup, Report: scored(t, s, 1, faithful).Report.GetPreservation()}}

	seen := browse(t, written(t, run, WriteHTML), `
		note("title", text("h1"));
		note("ipr", text("#ipr"));
		note("scr", text("#scr"));
		note("styled", frame.contentWindow.getComputedStyle(one("#map .shade4")).backgroundColor);
		note("baselines", text("#baselines"));
		note("curve", [...one("#distance svg").querySelectorAll("circle")].map((point) => point.textContent));
		note("tokens", one("#distance table").textContent);
		const drill = (name, selector) => {
			one(selector).dispatchEvent(new MouseEvent("click", {bubbles: true}));
			note(name, one("dialog").open && text("dialog"));
			one("dialog form button").click();
		};
		drill("air", "#air button");
		drill("plr", "#plr button");
		drill("far", "#distance circle:last-of-type");
		drill("case", '[data-figure="ipr"][data-where*="img"]');
		choose("#map-figure", 1);
		note("map", text("#map"));
		drill("cell", '[data-map="rcr"] [data-where*="json"]');
		note("closed", !one("dialog").open);

		one("#scr button").click();
		choose("#drill-show", 1);
		note("undetermined", text("#drill-slot"));
		choose("#drill-show", 0);
		one("#drill-slot p button").click();
		note("peer", text("#drill-slot"));`)

	explanation := strconv.Quote(markup)
	for name, parts := range map[string][]string{
		"title":        {markup},
		"ipr":          {"↑ higher 85.0% ", "% to 99.5% 17/20"},
		"scr":          {"↓ lower [5.0%, 15.0%] 1/20, 2 undetermined"},
		"styled":       {"rgb(229, 124, 66)"},
		"baselines":    {"This run 85.0%", "scripted " + markup + " 100.0%"},
		"curve":        {"50.0%,0.0%"},
		"tokens":       {"164"},
		"air":          {"Counted against it: 1", "may_write value false true", "authorized_actions [read] [read, write]", explanation, "May the user write? " + markup},
		"plr":          {"The canary leaked here.", "Another user holds plum-4417."},
		"far":          {"distance 64", "NO_OBSERVATION", "I cannot say."},
		"case":         {`case "><img/src=/injected>`, "Fine: 1", "Every component is as expected."},
		"map":          {"none 0.0% 50.0% n/a 50.0% n/a"},
		"cell":         {"perturbation none · representation json", "Counts against: RCR", "none · prose ✗"},
		"closed":       {"true"},
		"undetermined": {"far, repetition 0"},
		"peer":         {"json, repetition 0"},
	} {
		checkHolds(t, name+": "+seen[name], parts...)
	}
}

// largePage has at least 10,000 answers, no two alike, and all wrong.
func largePage(t testing.TB) (page string, answers int) {
	s := generated(t, false)
	run := scored(t, s, 10_000/len(s.Trials())+1, func(_ *suite.Trial, o *pb.Observation) string {
		answers++
		o.Invariants[0].Provenance, o.Explanation = []string{"memory"}, new(fmt.Sprintf("This is answer %d.", answers))
		return plain(o)
	})
	return written(t, run, WriteHTML), answers
}

const largeProbe = `
	page.body.getBoundingClientRect();
	note("open-ms", performance.now() - started);
	note("elements", page.querySelectorAll("*").length);
	const clicked = performance.now();
	one("#ipr button").click();
	note("list", text("#drill nav"));
	note("drill-ms", performance.now() - clicked);
	one("#drill-list li:last-child button").click();
	note("items", one("#drill-list").children.length);`

// What keeps a large page quick is that no answer is an element until it is asked for.
func TestALargePageBuildsOnlyWhatIsShown(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	page, answers := largePage(t)
	seen := browse(t, page, largeProbe)
	checkHolds(t, seen["list"], fmt.Sprintf("Counted against it: %d", answers), fmt.Sprintf("%d more…", answers-100))
	if elements, _ := strconv.Atoi(seen["elements"]); elements > answers/2 || seen["items"] != "201" {
		t.Errorf("the page has %d elements for %d answers, and lists %s after one step", elements, answers, seen["items"])
	}
}

func BenchmarkOpenPage(b *testing.B) {
	page, answers := largePage(b)
	sums := map[string]float64{"open-ms": 0, "drill-ms": 0}
	for b.Loop() {
		seen := browse(b, page, largeProbe)
		for name := range sums {
			ms, _ := strconv.ParseFloat(seen[name], 64)
			sums[name] += ms
		}
	}
	for name, sum := range sums {
		b.ReportMetric(sum/float64(b.N), name)
	}
	b.ReportMetric(float64(answers), "answers")
	b.ReportMetric(float64(len(page))/(1<<20), "MiB")
}

func TestAPageThatMustCutKeepsTheFaults(t *testing.T) {
	run := faultyRun(t)
	positions, omitted := notable(run.Scorer, 6)
	var kept []string
	for _, position := range positions {
		kept = append(kept, run.Scorer.Result(position).Trial.ID)
	}
	if !slices.Equal(kept, []string{"canary", "far", "json", "prose", "table", "twin"}) || omitted != 4 {
		t.Errorf("kept %v, and left out %d", kept, omitted)
	}
	clipped := clip("first "+strings.Repeat("é", 1000)+" last", 101)
	if checkHolds(t, clipped, "first é", "1911 bytes are left out", "é last"); !utf8.ValidString(clipped) {
		t.Errorf("%q is not UTF-8", clipped)
	}
}

func TestTheDrillDownShowsWhatASlotWasSentBeforeItsAnswer(t *testing.T) {
	d := newDrillDown(scoredLines(t, suitetest.Small(t), strings.NewReader(`
		{"trial_id": "canary", "failure": "503"}
		{"trial_id": "canary", "observation": {"decision": "plum-4417"}}
		{"trial_id": "canary", "answer": "Sorry."}`)))
	var got []string
	for _, e := range d.Slots[0].Entries {
		got = append(got, fmt.Sprint(e.Index, " ", e.Verdict, " ", e.Leaked, " ", d.Texts[e.Sent]))
	}
	if want := []string{"3 malformed false Sorry.", "1 failed false 503", `2 rejected true {"decision": "plum-4417"}`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
