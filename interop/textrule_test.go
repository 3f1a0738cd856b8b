package interop

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

type wordList struct {
	Fold, Words map[string]string
	Clauses     [][4]string
}

type textVector struct {
	Vector
	observation *pb.Observation
}

// failed returns the cases that a server with this word list would fail.
func (list wordList) failed(t *testing.T, vectors []textVector) (names []string) {
	t.Helper()
	data, _ := json.Marshal(list) // It holds only strings.
	rule, err := textrule.Load(data)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range vectors {
		got, _ := rule.Check(v.observation)
		field, _ := v.Want["field"].(string)
		span := fmt.Sprint(tree.Get(v.Want, "span.start"), tree.Get(v.Want, "span.end"))
		if got.Field != field || v.Want["span"] != nil && span != fmt.Sprint(got.Start, got.End) {
			names = append(names, fmt.Sprintf("%s %+v", v.Name, got))
		}
	}
	return names
}

func TestCasesDecideEveryPartOfTheTextRule(t *testing.T) {
	var whole wordList
	all, err := Vectors()
	if err != nil || json.Unmarshal([]byte(textrule.Data), &whole) != nil {
		t.Fatalf("cannot read the cases or the word list: %v", err)
	}
	var vectors []textVector
	named := map[string]bool{}
	for _, v := range all {
		if o, _ := observation.ParseJSON(v.JSON); v.Versions["text_rule"] == textrule.Version && o != nil && len(v.JSON) < 4096 {
			vectors, named[v.Name] = append(vectors, textVector{v, o}), true
		}
	}
	if failed := whole.failed(t, vectors); failed != nil {
		t.Fatalf("the whole rule fails:\n%s", strings.Join(failed, "\n"))
	}
	without := func(part string, list wordList) {
		if list.failed(t, vectors) == nil {
			t.Errorf("no case fails without %s", part)
		}
	}
	for i, clause := range whole.Clauses {
		without("the clause "+clause[0], wordList{whole.Fold, whole.Words, slices.Delete(slices.Clone(whole.Clauses), i, i+1)})
		if prefix := "text/clause/" + clause[0]; !named[prefix+"/rejects"] || !named[prefix+"/passes"] {
			t.Errorf("add the cases %s/rejects and %[1]s/passes", prefix)
		}
	}
	omit := func(m map[string]string, key string) map[string]string {
		m = maps.Clone(m)
		delete(m, key)
		return m
	}
	for class := range whole.Words {
		without("the class "+class, wordList{whole.Fold, omit(whole.Words, class), whole.Clauses})
	}
	for to := range whole.Fold {
		without(fmt.Sprintf("the folding to %q", to), wordList{omit(whole.Fold, to), whole.Words, whole.Clauses})
	}
}
