// Package report presents a run, or a comparison of runs: for a terminal, as JSON, as rows, as one HTML page,
// and in the formats of other tools. It computes no figure.
//
// kinds.go is the table of the kinds of run. Each kind has the same four parts, in files named for it:
//
//	KIND_text.go   what a terminal shows
//	KIND_rows.go   a row for each slot, play or result, for --csv and --jsonl
//	KIND_items.go  an item for each of those rows, with its tags and its detail
//	KIND_page.go   the findings and sheets of its page
//
// Items and pages are in the model of package page, which knows no kind. A filter is applied to items, so
// a page and an export select the same rows.
package report
