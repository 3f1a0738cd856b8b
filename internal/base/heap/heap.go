// Package heap keeps a process with much in use from taking twice as much, as Go's collector lets it.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Pace has the collector aim for 384 MiB in all, and past that for a quarter more than is in use. A
// fixed limit would have it run without pause in a job that needs more. GOGC or GOMEMLIMIT turns it off.
func Pace() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		follow()
	}
}

// follow sets the limit now, and again after the next collection.
func follow() {
	const floor, runtimeOverhead = 384 << 20, 48 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64())
	debug.SetMemoryLimit(max(floor, live+live/4+runtimeOverhead))
	runtime.AddCleanup(new(*byte), func(struct{}) { follow() }, struct{}{})
}
