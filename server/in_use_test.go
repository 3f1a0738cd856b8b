package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// TestAStoreInUseGoesOnAsItsReleaseWould repeats the calls that testdata/in-use/record.py made to a
// release: retries, further submissions to open runs, and reports. Whatever versions are the newest now,
// each must get the answer that it got then.
func TestAStoreInUseGoesOnAsItsReleaseWould(t *testing.T) {
	recordings, _ := filepath.Glob("testdata/in-use/*/calls.jsonl")
	if len(recordings) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, recording := range recordings {
		data := t.TempDir()
		check(t, os.CopyFS(data, os.DirFS(filepath.Join(filepath.Dir(recording), "store"))))
		check(t, os.Chmod(filepath.Join(data, "signing.key"), 0o600))
		site := startLab(t, Config{DataDir: data, Tokens: map[string]string{}}).startSite(t)
		calls, err := os.ReadFile(recording)
		check(t, err)
		for line := range bytes.Lines(calls) {
			var call struct {
				Method   string
				Request  json.RawMessage
				Response any
			}
			check(t, json.Unmarshal(line, &call))
			reply := site.post(t, "/evidex.v1."+call.Method, string(call.Request))
			reply.want(t, http.StatusOK, "")
			var got any
			check(t, json.Unmarshal([]byte(reply.body), &got))
			if difference := firstDifference("", call.Response, got); difference != "" {
				t.Errorf("%s: %s %.80s: %s", recording, call.Method, call.Request, difference)
			}
		}
	}
}

// firstDifference says where got lacks or changes something of want. An object may have gained members,
// and times, signatures and wordings may differ.
func firstDifference(path string, want, got any) string {
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for name, value := range want {
			if slices.Contains([]string{"checkpoint", "recorded_at", "message"}, name) {
				continue
			}
			if difference := firstDifference(path+"."+name, value, members[name]); difference != "" {
				return difference
			}
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			return fmt.Sprintf("%s has %d items, and had %d", path, len(items), len(want))
		}
		for i := range want {
			if difference := firstDifference(fmt.Sprintf("%s[%d]", path, i), want[i], items[i]); difference != "" {
				return difference
			}
		}
	default:
		if want != got {
			return fmt.Sprintf("%s is %v, and was %v", path, got, want)
		}
	}
	return ""
}
