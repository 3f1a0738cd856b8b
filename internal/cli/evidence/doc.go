// Package evidence reads the suites, runs, bundles and answers that a command line names, and shows
// their reports.
package evidence
