package textrule

import evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"

// CheckUnfiltered is Check without the filter. It also returns the pattern that found the override.
func CheckUnfiltered(o *evidexv1.Observation) (override Override, found string) {
	r := readings.Get().(*reading)
	defer r.release()
	r.read(o)
	override, p := r.first(append(r.patterns[:0], r.all...))
	if p == nil {
		return override, ""
	}
	return override, p.rule.Name + ": " + p.source
}
