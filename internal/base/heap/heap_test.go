package heap

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestTheLimitFollowsWhatIsInUse(t *testing.T) {
	await := func(least, most int64) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); ; runtime.GC() {
			if limit := debug.SetMemoryLimit(-1) >> 20; least <= limit && limit <= most {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("the limit is %d MiB, want %d to %d", limit, least, most)
			}
		}
	}
	follow()
	await(384, 384)
	if percent := debug.SetGCPercent(100); percent != 800 {
		t.Errorf("a small heap may grow by %d%%, want 800%%", percent)
	}
	held := make([]byte, 400<<20)
	defer Fix(150)()
	await(548, 560)
	runtime.KeepAlive(held)
	await(384, 384)
	if percent := debug.SetGCPercent(100); percent != 150 {
		t.Errorf("GOGC was fixed at 150, and is %d", percent)
	}
}
