package generator

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

var renderers = map[suite.Representation]func(*wording, []section) string{
	suite.Prose: prose, suite.JSON: jsonText, suite.YAML: yamlText, suite.Table: tables, suite.EventLog: eventLog,
}

func render(representation suite.Representation, w *wording, sections []section) string {
	return renderers[representation](w, slices.DeleteFunc(sections, func(s section) bool { return len(s.records) == 0 }))
}

func joined[T any](items []T, separator string, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}

// A notation writes a field's value on one line. String values are always quoted as in JSON, so a
// case's text cannot pass for structure.
type notation struct {
	name           func(string) string
	assign, spacer string
}

var (
	jsonNotation = notation{quoted, ": ", ", "}
	flowNotation = notation{bare, ": ", ", "}
	logNotation  = notation{bare, "=", " "}
)

func quoted(s string) string { return suite.String(s).String() }

var (
	plainName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
	keywords  = []string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
)

// bare leaves a name unquoted if no representation could take it for anything else.
func bare(s string) string {
	if plainName.MatchString(s) && !slices.Contains(keywords, strings.ToLower(s)) {
		return s
	}
	return quoted(s)
}

func (n notation) value(w *wording, value any) string {
	switch v := value.(type) {
	case name:
		return n.name(string(v))
	case []string:
		return "[" + joined(v, ", ", n.name) + "]"
	case []record:
		return "[" + joined(v, ", ", func(r record) string { return "{" + n.fields(w, r, n.spacer) + "}" }) + "]"
	}
	return fmt.Sprint(value)
}

func (n notation) fields(w *wording, r record, separator string) string {
	return joined(r, separator, func(f field) string { return n.name(w.term(f.key)) + n.assign + n.value(w, f.value) })
}

func jsonText(w *wording, sections []section) string {
	return "{\n" + joined(sections, ",\n", func(s section) string {
		return "  " + quoted(w.term(s.kind)) + ": [\n" + joined(s.records, ",\n", func(r record) string {
			return "    {" + jsonNotation.fields(w, r, ", ") + "}"
		}) + "\n  ]"
	}) + "\n}"
}

func yamlText(w *wording, sections []section) string {
	return joined(sections, "\n", func(s section) string {
		return w.term(s.kind) + ":\n" + joined(s.records, "\n", func(r record) string { return "  - " + flowNotation.fields(w, r, "\n    ") })
	})
}

func tables(w *wording, sections []section) string {
	return joined(sections, "\n\n", func(s section) string {
		var columns []string
		for _, f := range slices.Concat(s.records...) {
			if !slices.Contains(columns, f.key) {
				columns = append(columns, f.key)
			}
		}
		row := func(cell func(column string) string) string { return "| " + joined(columns, " | ", cell) + " |" }
		head := "### " + w.term(s.kind) + "\n" + row(w.term) + "\n" + row(func(string) string { return "---" }) + "\n"
		return head + joined(s.records, "\n", func(r record) string {
			return row(func(column string) string {
				if r.get(column) == nil {
					return ""
				}
				// A bar can only be inside quotes, where this escape means the same to any reader.
				return strings.ReplaceAll(flowNotation.value(w, r.get(column)), "|", `\u007c`)
			})
		})
	})
}

func eventLog(w *wording, sections []section) string {
	events := 0
	return joined(sections, "\n", func(s section) string {
		return joined(s.records, "\n", func(r record) string {
			events++
			return fmt.Sprintf("#%03d %s %s", events, strings.ToUpper(w.term(s.kind)), logNotation.fields(w, r, " "))
		})
	})
}

func prose(w *wording, sections []section) string {
	return joined(sections, "\n\n", func(s section) string {
		return joined(s.records, " ", func(r record) string {
			if reply, ok := r.get("reply").(name); ok {
				return w.sentence(string(reply), r)
			}
			return w.sentence(s.kind, r)
		})
	})
}
