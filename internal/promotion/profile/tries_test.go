package profile

import (
	"strings"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

func TestTriesAreBoundedForOneSystem(t *testing.T) {
	for _, test := range []struct {
		all, own uint32
		version  string
		want     status
		detail   string
	}{
		{5, 1, "", pass, "run 5 on the suite, and run 1 of this system"},
		{5, 3, "", indeterminate, "takes runs 1 to 2 of one system"},
		{2, 0, "", pass, "run 2 on the suite"},
		{5, 0, "", indeterminate, "run 5 on the suite"},
		{0, 0, "", indeterminate, "run 0"},
		{5, 1, "again", indeterminate, "does not pin"},
	} {
		e := &evaluation{Profile: &Profile{MaxSystemOrdinal: 2}, result: &Result{}}
		e.tries(&pb.RunDeclaration{Ordinal: test.all, SystemOrdinal: test.own, System: &pb.System{Version: test.version}})
		if got := e.result.Conditions; len(got) != 1 || got[0].GetStatus() != test.want || !strings.Contains(got[0].GetDetail(), test.detail) {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}
