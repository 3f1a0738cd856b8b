package textrule

import pb "github.com/evidex-protocol/evidex/gen/evidex/v1"

// CheckUnfiltered is Check without the filter. It also returns the pattern that found the override.
func CheckUnfiltered(o *pb.Observation) (override Override, found string) {
	r := readings.Get().(*reading)
	defer r.release()
	r.read(o)
	var windows []window
	for i := range r.all {
		windows = append(windows, window{i, 0, len(r.tokens)})
	}
	override, p := r.first(windows)
	if p == nil {
		return override, ""
	}
	return override, p.rule.Name + ": " + p.source
}
