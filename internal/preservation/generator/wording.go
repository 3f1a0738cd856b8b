package generator

import (
	"cmp"
	"embed"
	"regexp"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// A wording is one way to say everything in a prompt that does not come from the case.
type wording struct {
	Instructions string
	// Exactness says when two values are the same.
	Exactness string
	// Terms renames sections and fields in the structured representations.
	Terms map[string]string
	// Sentences holds the patterns of prose. {key} stands for a field, and {key?a:b} for a or b
	// according to a boolean one.
	Sentences map[string]string
}

//go:embed wordings
var wordingFiles embed.FS

// wordings returns the usual wording, and then its paraphrases.
var wordings = sync.OnceValue(func() (all []*wording) {
	for _, file := range []string{"usual", "clerk", "auditor"} {
		w := new(wording)
		data, err := wordingFiles.ReadFile("wordings/" + file + ".yaml")
		if err = cmp.Or(err, yaml.Unmarshal(data, w)); err != nil {
			panic(err) // The files are compiled in.
		}
		all = append(all, w)
	}
	return all
})

func (w *wording) term(key string) string { return cmp.Or(w.Terms[key], key) }

var placeholder = regexp.MustCompile(`\{(\w+)(?:\?([^:}]*):([^}]*))?\}`)

func (w *wording) sentence(kind string, r record) string {
	return placeholder.ReplaceAllStringFunc(w.Sentences[kind], func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		switch value := r.get(parts[1]).(type) {
		case bool:
			if value {
				return parts[2]
			}
			return parts[3]
		case []record:
			return cmp.Or(joined(value, " and ", w.condition), w.Sentences["always"])
		default:
			return flowNotation.value(w, value)
		}
	})
}

func (w *wording) condition(r record) string {
	switch value := r.get("value"); {
	case value == nil:
		return w.sentence("if_status", r)
	case value == suite.Value{}:
		return w.sentence("if_no_value", r)
	case r.get("status") == nil:
		return w.sentence("if_value", r)
	}
	return w.sentence("if_both", r)
}
