package evidence

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/report/page"
)

// Filter holds the flags that narrow an export as a page's filters narrow its list.
type Filter struct{ page.Filter }

// AddFlags adds --where and --search, which the command refuses, before any work, without one of the exports.
// The command must have its Args.
func (f *Filter) AddFlags(cmd *cobra.Command, exports ...*command.Output) {
	cmd.Flags().Var((*tags)(&f.Where), "where", "export only the rows with `FILTER=VALUE`, as a page names them, such as verdict=malformed; may be repeated")
	cmd.Flags().StringVar(&f.Search, "search", "", "export only the rows whose id or text holds this `text`")
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if !f.IsZero() && !slices.ContainsFunc(exports, func(file *command.Output) bool { return *file != "" }) {
			return errors.New("--where and --search narrow exported rows, never figures or a page; give --csv too")
		}
		return nil
	})
}

// tags is the value of --where.
type tags []page.Tag

func (t *tags) Type() string { return "filter" }

func (t *tags) String() string { return "" }

func (t *tags) Set(text string) error {
	facet, value, _ := strings.Cut(text, "=")
	if facet = strings.ToLower(strings.TrimSpace(facet)); facet == "" || value == "" {
		return errors.New("write FILTER=VALUE, such as verdict=malformed")
	}
	*t = append(*t, page.Tag{Facet: facet, Value: value})
	return nil
}
