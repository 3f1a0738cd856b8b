// Package table reads tables of verdicts: CSV, TSV or JSON Lines, with a column for each grader or a row for
// each verdict.
package table

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// Options say what a table's columns hold. Each is the flag of the same name.
type Options struct {
	// ID is the column that names the sample, or several between commas. Without it each row is a sample.
	ID string
	// Score has a column for each score. With Graders, one name that is no column names their score.
	Score []string
	// Graders has a column for each grader of one score.
	Graders []string
	// GraderColumn names the grader of each row's verdicts.
	GraderColumn string
	// Unknown has the words with which a grader abstains.
	Unknown []string
	// Scale gives labels their numbers, as in "pass=1,fail=0". An item with a comma is quoted, as in CSV.
	Scale string
	// Authority is the grader whose verdict settles a disagreement.
	Authority string
	// Explanation is the column of rationales, or between commas one for each column of verdicts.
	Explanation string
	// EpochColumn numbers the repeats of a sample.
	EpochColumn string
	// ModelColumn names the system that was graded. Each gets a run of its own.
	ModelColumn string
}

// Given reports whether any option is set.
func (o *Options) Given() bool {
	for _, field := range reflect.ValueOf(*o).Fields() {
		if field.Len() > 0 {
			return true
		}
	}
	return false
}

func (o *Options) check() error {
	switch {
	case o.GraderColumn != "" && len(o.Graders) > 0:
		return errors.New("--graders is for a column for each grader, and --grader-column for a row for each verdict; give one of them")
	case o.ID == "" && (o.GraderColumn != "" || o.EpochColumn != ""):
		return errors.New("--grader-column and --epoch-column need --id, to tell which rows are of one sample")
	}
	return nil
}

func parseScale(flag string) (map[string]float64, error) {
	scale := map[string]float64{}
	list := csv.NewReader(strings.NewReader(flag))
	list.LazyQuotes, list.TrimLeadingSpace, list.FieldsPerRecord = true, true, -1
	lines, _ := list.ReadAll() // With those settings, any text can be read.
	for _, item := range slices.Concat(lines...) {
		if strings.TrimSpace(item) == "" {
			continue
		}
		at := strings.LastIndex(item, "=")
		label := strings.TrimSpace(item[:max(at, 0)])
		number, ok := plainNumber(strings.TrimSpace(item[at+1:]))
		if label == "" || !ok {
			return nil, fmt.Errorf("--scale: %s is not LABEL=NUMBER; write it as in pass=1,partial=0.5,fail=0, or as in 1=1,10=10 for numbers from 1 to 10", reason.Quote(item))
		}
		if before, twice := scale[label]; twice && before != number {
			return nil, fmt.Errorf("--scale: %s has two numbers; give it one", reason.Quote(label))
		}
		scale[label] = number
	}
	return scale, nil
}

// fold makes spellings equal that differ only in letter case, spacing, Unicode's forms or a final period.
func fold(text string) string {
	text = strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(text)), " "))
	return cmp.Or(strings.TrimSuffix(text, "."), text)
}
