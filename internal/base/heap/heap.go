// Package heap paces Go's collector, which lets a process with much in use take twice as much, and runs
// almost without pause in one with little.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// Pace has the collector aim for 384 MiB in all, and past that for a quarter more than is in use. A
// fixed limit would have it run without pause in a job that needs more. A small heap may grow by
// 32 MiB between collections. GOGC or GOMEMLIMIT turns it off.
func Pace() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		follow()
	}
}

var percent struct {
	sync.Mutex
	fixed bool
}

// Fix holds the collector to the given GOGC until release is called.
func Fix(gogc int) (release func()) {
	set := func(fixed bool, to int) (was int) {
		percent.Lock()
		defer percent.Unlock()
		percent.fixed = fixed
		return debug.SetGCPercent(to)
	}
	was := set(true, gogc)
	return func() { set(false, was) }
}

// follow sets the limit now, and again after the next collection.
func follow() {
	const floor, runtimeOverhead, leastGrowth = 384 << 20, 48 << 20, 32 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64())
	debug.SetMemoryLimit(max(floor, live+live/4+runtimeOverhead))
	if percent.Lock(); !percent.fixed {
		debug.SetGCPercent(int(max(100, 100*leastGrowth/max(live, 4<<20)))) // The collector counts a heap as 4 MiB at least.
	}
	percent.Unlock()
	runtime.AddCleanup(new(*byte), func(struct{}) { follow() }, struct{}{})
}
