package promptfoo

import "github.com/evidex-protocol/evidex/internal/formats/logfile"

// summary visits the members of a results file, and in place of its summary the members of that. A bare
// summary, as promptfoo's library returns it, is its own file.
func summary(s *logfile.Stream, visit func(name string) error) error {
	return s.Members(func(name string) error {
		if name == "results" && s.Kind() == '{' {
			return s.Members(visit)
		}
		return visit(name)
	})
}
