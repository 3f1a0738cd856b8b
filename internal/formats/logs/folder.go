package logs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/evidex-protocol/evidex/internal/formats/inspect"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
	"github.com/evidex-protocol/evidex/internal/formats/results"
)

// ErrRetried reports a log of Inspect's whose task broke off, and has another log in the folder that finished.
var ErrRetried = errors.New("it broke off, and a retry finished its task")

// errNoLog reports a file of a folder that is not results.
var errNoLog = errors.New("no log")

// folder reads the logs at any depth, and the tables if there are options for them. A lab's folder gathers
// logs that crashed or were never scored, so one without verdicts is an error only if all are like that.
func (r *reader) folder(root string) error {
	type found struct {
		loaded
		path  string
		empty error
	}
	var all []found
	finished := map[string]string{} // the path of a log, by the id of its task
	if err := eachFile(root, func(path string) error {
		log, err := r.load(path, true)
		switch {
		case errors.Is(err, errNoLog), errors.Is(err, inspect.ErrOtherArchive), errors.Is(err, inspect.ErrWorkbook):
			return nil
		case err != nil && !errors.Is(err, results.ErrNoSamples) && !errors.Is(err, inspect.ErrUnscored):
			return err
		case err == nil && log.try.Finished && log.try.ID != "":
			finished[log.try.ID] = path
		}
		all = append(all, found{log, path, err})
		return nil
	}); err != nil {
		return err
	}
	var passed []error
	for _, log := range all {
		switch retry := finished[log.try.ID]; {
		case retry != "" && !log.try.Finished:
			passed = append(passed, fmt.Errorf("%s: %w in %s", log.path, ErrRetried, retry))
		case log.empty != nil:
			passed = append(passed, log.empty)
		default:
			r.keep(log.runs)
		}
	}
	if len(passed) == len(all) {
		return cmp.Or(cmp.Or(passed...), fmt.Errorf("%s: the folder holds no log of Inspect, lm-eval, promptfoo or Every Eval Ever with samples; for tables, give --score or --graders", root))
	}
	for _, why := range passed {
		if r.PassOver != nil {
			r.PassOver(why)
		}
	}
	return nil
}

// eachFile visits the regular files at any depth, but none that is hidden.
func eachFile(root string, visit func(path string) error) error {
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		hidden := strings.HasPrefix(filepath.Base(path), ".") && filepath.Clean(path) != filepath.Clean(root)
		switch {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case hidden || !logfile.IsRegular(path):
			return nil
		}
		return visit(path)
	})
}
