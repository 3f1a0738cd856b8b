package interop

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"
)

// WriteText writes the report for a person: the failures by requirement, why cases were skipped, and the levels.
func (r *Report) WriteText(w io.Writer) error {
	var out strings.Builder
	var reasons []string
	skipped := map[string]int{}
	for _, result := range r.Cases {
		if result.Status != Skipped {
			continue
		}
		if skipped[result.Reason]++; skipped[result.Reason] == 1 {
			reasons = append(reasons, result.Reason)
		}
	}
	if err := r.writeFailures(&out); err != nil {
		return err
	}
	for _, entry := range r.Stale {
		fmt.Fprintf(&out, "STALE %s covers no failing case; remove it from the known-failing file\n\n", entry)
	}
	if r.Halted != "" {
		fmt.Fprintf(&out, "HALTED %s\n\n", r.Halted)
	}
	for _, reason := range reasons {
		fmt.Fprintf(&out, "SKIP %d: %s\n", skipped[reason], reason)
	}
	if len(reasons) > 0 {
		out.WriteString("\n")
	}

	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "LEVEL\tPASSED\tFAILED\tSKIPPED\tRESULT")
	for _, level := range r.Levels {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%s\n", level.Name, level.Passed, level.Failed+level.KnownFailing, level.Skipped, level.result())
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(&out, "\n%s: %d passed, %d failed, %d skipped", r.Implementation, r.Passed, r.Failed, r.Skipped)
	if r.KnownFailing > 0 {
		fmt.Fprintf(&out, ", %d known to fail", r.KnownFailing)
	}
	fmt.Fprintf(&out, " in %.1f s\n", r.Seconds)
	if r.Advice != "" {
		fmt.Fprintln(&out, r.Advice)
	}
	_, err := io.WriteString(w, strings.Map(printable, out.String()))
	return err
}

// writeFailures puts each failure under the first requirement that its case cites. One fault tends to
// fail many cases alike, so only the first few of a requirement are shown in full.
func (r *Report) writeFailures(out *strings.Builder) error {
	const inFull = 3
	var ids []string
	failures := map[string][]Result{}
	for _, result := range r.Cases {
		if result.Status == Failed {
			id := result.Requires[0]
			if failures[id] = append(failures[id], result); len(failures[id]) == 1 {
				ids = append(ids, id)
			}
		}
	}
	if ids == nil {
		return nil
	}
	requirements, err := r.requirements()
	texts := map[string]string{}
	for _, requirement := range requirements {
		texts[requirement.ID] = " " + requirement.Text
	}
	for _, id := range ids {
		fmt.Fprintf(out, "%s (%d failed)%s\n\n", id, len(failures[id]), texts[id])
		for i, result := range failures[id] {
			if fmt.Fprintf(out, "FAIL %s\n", result.Name); i < inFull {
				fmt.Fprintln(out, result.details())
			} else if i == len(failures[id])-1 {
				fmt.Fprintln(out)
			}
		}
	}
	return err
}

// printable keeps a target's own words from steering the terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}

func (l Level) result() string {
	switch {
	case l.Attained:
		return "attained"
	case l.Claimed:
		return "not attained"
	}
	return "not claimed"
}

func (r Result) details() string {
	var out strings.Builder
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&out, "  %-12s %s\n", label+":", text)
		}
	}
	line("requirement", strings.Join(r.Requires, ", "))
	line("step", r.Failure.Step)
	for _, problem := range r.Failure.Problems {
		line("problem", problem)
	}
	line("request", r.Failure.Request)
	line("wanted", r.Failure.Wanted)
	line("got", r.Failure.Got)
	line("rerun", r.Failure.Rerun)
	return out.String()
}

type junitSuites struct {
	XMLName  xml.Name     `xml:"testsuites"`
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Suites   []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Time    string     `xml:"time,attr,omitempty"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes the report as JUnit XML, with a suite for each level. A known failure is skipped,
// a stale known-failing entry is a failure in a suite of its own, and a halt is an error in another.
func (r *Report) WriteJUnit(w io.Writer) error {
	document := junitSuites{Name: r.Implementation}
	for _, level := range r.Levels {
		suite := junitSuite{Name: level.Name, Failures: level.Failed, Skipped: level.Skipped + level.KnownFailing}
		for _, result := range r.Cases {
			if result.Level == level.Name {
				suite.Cases = append(suite.Cases, result.junit())
			}
		}
		suite.Tests = len(suite.Cases)
		document.Suites = append(document.Suites, suite)
	}
	if len(r.Stale) > 0 {
		suite := junitSuite{Name: "known-failing", Tests: len(r.Stale), Failures: len(r.Stale)}
		for _, entry := range r.Stale {
			suite.Cases = append(suite.Cases, junitCase{Name: entry, Class: suite.Name, Failure: &junitNote{Message: "the entry covers no failing case"}})
		}
		document.Suites = append(document.Suites, suite)
	}
	if r.Halted != "" {
		halt := junitCase{Name: "runs-to-the-end", Class: "run", Error: &junitNote{Message: "the run was halted: " + r.Halted}}
		document.Suites = append(document.Suites, junitSuite{Name: halt.Class, Tests: 1, Errors: 1, Cases: []junitCase{halt}})
	}
	for _, suite := range document.Suites {
		document.Tests, document.Failures, document.Errors = document.Tests+suite.Tests, document.Failures+suite.Failures, document.Errors+suite.Errors
	}
	data, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	return err
}

func (r Result) junit() junitCase {
	k := junitCase{Name: r.Name, Class: r.Level, Time: fmt.Sprintf("%.3f", r.Seconds)}
	switch r.Status {
	case Failed:
		k.Failure = &junitNote{Message: r.Reason, Text: r.details()}
	case KnownFailing:
		k.Skipped = &junitNote{Message: "known to fail: " + r.Reason, Text: r.details()}
	case Skipped:
		k.Skipped = &junitNote{Message: r.Reason}
	}
	return k
}
