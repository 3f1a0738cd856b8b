package interop

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/play"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

func TestExploreCutsADifferenceDownToACase(t *testing.T) {
	target, _ := behind(t, func(ctx context.Context, call proxy.Call, send sender, pass proxy.Handler) error {
		return pass(ctx, call, func(m proto.Message) error {
			if response, ok := m.(*pb.SubmitResponse); ok {
				for _, result := range response.GetResults() {
					result.Duplicate = false
				}
			}
			return send(m)
		})
	})
	result, err := ExploreServer(t.Context(), target, ExploreOptions{Sequences: 8, Timeout: patience})
	if err != nil || result.Difference == nil {
		t.Fatalf("got %+v, %v", result, err)
	}
	file := result.Difference.Case
	cases, err := catalog.Read(fstest.MapFS{"f/f.yaml": {Data: []byte("levels: [{name: scoring}]\n" + file)}})
	if err != nil {
		t.Fatalf("%v:\n%s", err, file)
	}
	k, submissions := cases.Cases[0], 0
	for _, step := range k.Steps[1:] {
		batch, _ := tree.Get(step.Request, "submissions").([]any)
		submissions += len(batch)
	}
	if len(k.Steps) > 3 || submissions != 2 || !strings.Contains(result.Difference.Problems[0], "duplicate: wanted true") {
		t.Errorf("a run and one submission, sent twice, would do: %q\n%s", result.Difference.Problems, file)
	}

	_, correct := reference(t)
	if err := play.Run(t.Context(), cases, k, correct); err != nil {
		t.Errorf("the reference fails the case: %v\n%s", err, file)
	}
	r, err := dial(target)
	if err != nil {
		t.Fatal(err)
	}
	defer r.conn.Close()
	faulty, err := r.meet(t.Context(), patience)
	if err != nil {
		t.Fatal(err)
	}
	if _, failed := errors.AsType[*play.Failure](play.Run(t.Context(), cases, k, faulty)); !failed {
		t.Errorf("the faulty server does not fail the case:\n%s", file)
	}
}
