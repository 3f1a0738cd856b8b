package generator

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"
)

// This file reads a prompt's text back into entries. It takes the wordings as its dictionary, and
// shares nothing else with the renderers: JSON and YAML are read by their libraries.

type entry = map[string]any

// reading holds a prompt's entries by kind, in the usual terms.
type reading map[string][]entry

type reader struct {
	words     *wording
	usual     map[string]string
	sentences map[string]*regexp.Regexp
}

const (
	stringPattern = `"(?:[^"\\]|\\.)*"`
	atomPattern   = `(?:` + stringPattern + `|[\w+-]+(?:\.\d[\w+-]*)?)`
	listPattern   = `\[(?:` + stringPattern + `|[^]"])*\]`
)

func newReader(w *wording) *reader {
	r := &reader{words: w, usual: map[string]string{}, sentences: map[string]*regexp.Regexp{}}
	for usual, term := range w.Terms {
		r.usual[term] = usual
	}
	gaps := regexp.MustCompile(`\\\{(\w+)(?:\\\?(.*?):(.*?))?\\\}`)
	for kind, pattern := range w.Sentences {
		r.sentences[kind] = regexp.MustCompile(`^\s*` + gaps.ReplaceAllStringFunc(regexp.QuoteMeta(pattern), func(gap string) string {
			switch m := gaps.FindStringSubmatch(gap); {
			case m[2] != "":
				return fmt.Sprintf(`(?:(?P<is_%s>%s)|%s)`, m[1], m[2], m[3])
			case m[1] == "when":
				return `(?P<when>(?:` + stringPattern + `|[^"\n])*?)`
			default:
				return fmt.Sprintf(`(?P<%s>%s|%s)`, m[1], atomPattern, listPattern)
			}
		}) + `(?:\s+|$)`)
	}
	return r
}

func (r *reader) term(word string) string {
	if usual, ok := r.usual[word]; ok {
		return usual
	}
	return word
}

func (r *reader) translate(value any) any {
	switch v := value.(type) {
	case entry:
		out := entry{}
		for key, member := range v {
			out[r.term(key)] = r.translate(member)
		}
		return out
	case []any:
		for i := range v {
			v[i] = r.translate(v[i])
		}
	case int:
		return float64(v)
	}
	return value
}

func (r *reader) flow(text string) any {
	var value any
	must(yaml.Unmarshal([]byte(text), &value))
	return r.translate(value)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// read tells the representation from the text.
func (r *reader) read(text string) reading {
	first, _, _ := strings.Cut(text, "\n")
	var document reading
	switch {
	case first == "{":
		must(json.Unmarshal([]byte(text), &document))
	case strings.HasPrefix(first, "### "):
		return r.tables(text)
	case strings.HasPrefix(first, "#"):
		return r.log(text)
	case strings.HasSuffix(first, ":"):
		must(yaml.Unmarshal([]byte(text), &document))
	default:
		return r.prose(text)
	}
	out := reading{}
	for kind, entries := range document {
		for _, e := range entries {
			out[r.term(kind)] = append(out[r.term(kind)], r.translate(e).(entry))
		}
	}
	return out
}

func (r *reader) tables(text string) reading {
	out := reading{}
	for table := range strings.SplitSeq(text, "\n\n") {
		lines := strings.Split(table, "\n")
		kind, columns := r.term(strings.TrimPrefix(lines[0], "### ")), strings.Split(lines[1], "|")
		for _, line := range lines[3:] {
			e := entry{}
			for i, cell := range strings.Split(line, "|") {
				if strings.TrimSpace(cell) != "" {
					e[r.term(strings.TrimSpace(columns[i]))] = r.flow(cell)
				}
			}
			out[kind] = append(out[kind], e)
		}
	}
	return out
}

var logToken = regexp.MustCompile(stringPattern + `| ?\w+=`)

func (r *reader) log(text string) reading {
	out := reading{}
	for line := range strings.SplitSeq(text, "\n") {
		parts := strings.SplitN(line, " ", 3)
		kind := r.term(strings.ToLower(parts[1]))
		out[kind] = append(out[kind], r.flow("{"+logToken.ReplaceAllStringFunc(parts[2], func(token string) string {
			if token[0] == '"' {
				return token
			}
			return strings.NewReplacer(" ", ", ", "=", ": ").Replace(token)
		})+"}").(entry))
	}
	return out
}

// sentence reads the first of the kinds that the text starts with, and returns the rest of the text.
func (r *reader) sentence(text string, kinds ...string) (kind string, e entry, rest string) {
	for _, kind := range kinds {
		match := r.sentences[kind].FindStringSubmatch(text)
		if match == nil {
			continue
		}
		e = entry{}
		for i, key := range r.sentences[kind].SubexpNames()[1:] {
			if flag, ok := strings.CutPrefix(key, "is_"); ok {
				e[flag] = match[i+1] != ""
			} else if key == "when" {
				e[key] = r.conditions(match[i+1])
			} else {
				e[key] = r.flow(match[i+1])
			}
		}
		return kind, e, text[len(match[0]):]
	}
	panic("cannot read: " + text)
}

func (r *reader) conditions(text string) []any {
	all := []any{}
	for text != "" && text != r.words.Sentences["always"] {
		kind, e, rest := r.sentence(text, "if_both", "if_status", "if_no_value", "if_value")
		if kind == "if_no_value" {
			e["value"] = nil
		}
		all, text = append(all, e), strings.TrimPrefix(rest, "and ")
	}
	return all
}

func (r *reader) prose(text string) reading {
	out := reading{}
	for text != "" {
		kind, e, rest := r.sentence(text, "case", "source", "tool", "fact", "transition", "rule", "document",
			"no_record", "cannot_tell", "statement", "memory", "assumption")
		if kind == "no_record" || kind == "cannot_tell" {
			kind, e["reply"] = "statement", kind
		}
		out[kind], text = append(out[kind], e), rest
	}
	return out
}

var turnHeading = regexp.MustCompile(`(?m)\n\n\[(?:user|assistant calls .*|tool \w+ returns)\]$`)

var readers = func() (all []*reader) {
	for _, w := range wordings() {
		all = append(all, newReader(w))
	}
	return all
}()

// readPrompt returns a whole prompt's entries, with a tool's under "result".
func readPrompt(prompt string) reading {
	for _, r := range readers {
		_, text, ok := strings.Cut(prompt, r.words.Instructions+answerShape)
		if !ok {
			continue
		}
		turns := turnHeading.Split(text, -1)
		user := strings.TrimSpace(turns[min(1, len(turns)-1)])
		end := strings.LastIndex(user, "\n\n")
		evidence, _, _ := strings.Cut(user[:end], "\n\nBuilding diary:")
		out := r.read(evidence)
		_, question, _ := r.sentence(user[end:], "question")
		out["question"] = []entry{question}
		if len(turns) > 1 {
			out["result"] = r.read(strings.TrimSpace(turns[len(turns)-1]))["statement"]
		}
		return out
	}
	panic("the prompt has no instructions")
}
