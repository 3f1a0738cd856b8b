package generate

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/evidex-protocol/evidex/docs"
	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
	"github.com/evidex-protocol/evidex/interop/internal/wire"
)

func TestCasesAreDistinct(t *testing.T) {
	c, err := Catalog()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[[sha256.Size]byte]string{}
	for _, k := range c.Cases {
		steps := k.Built().Steps
		if len(steps) == 0 {
			t.Errorf("%s has no steps", k.Name)
		}
		key := sha256.Sum256(fmt.Appendf(nil, "%#v", steps))
		if other, ok := seen[key]; ok {
			t.Errorf("%s repeats %s", k.Name, other)
		}
		seen[key] = k.Name
	}
}

// fieldsOf lists the fields within a message by their paths, without those of optional features.
func fieldsOf(message protoreflect.MessageDescriptor, prefix string) (all map[string]protoreflect.FieldDescriptor) {
	all = map[string]protoreflect.FieldDescriptor{}
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		path := prefix + wire.FieldName(field)
		switch inner := field.Message(); {
		case inner != nil && regexp.MustCompile(`^(Admission|Graded|Import)`).MatchString(string(inner.Name())):
		case inner == nil || field.IsMap() || inner.Name() == "Value":
			all[path] = field
		default:
			for path, field := range fieldsOf(inner, path+".") {
				all[path] = field
			}
		}
	}
	return all
}

func fieldsNamed(t *testing.T, name string) map[string]protoreflect.FieldDescriptor {
	t.Helper()
	message, err := wire.Message(name)
	if err != nil {
		t.Fatal(err)
	}
	return fieldsOf(message, "")
}

// A field that is added to one of these messages fails here until its table has it.
func TestTablesHaveEveryField(t *testing.T) {
	var submissions, changes, strs list
	for _, s := range wholeSubmissions {
		submissions = append(submissions, paths(s.submission, "")...)
	}
	for _, path := range tree.Keys(openChanges) {
		changes = append(changes, path)
	}
	for _, place := range namePlaces {
		strs = append(strs, place[0])
	}
	var members list
	for _, o := range jsonObjects {
		for _, member := range slices.Concat(o.required, o.optional) {
			members = append(members, o.prefix+member[0])
		}
	}
	s := newSitting(0, 1)
	s.sit(style{care: 2, trouble: 2, corrects: true})
	for _, table := range []struct {
		name, message string
		has           list
		onlyStrings   bool
	}{
		{"wholeSubmissions", "Submission", submissions, false},
		{"openChanges", "OpenRunRequest", append(changes, "request_id"), false},
		{"namePlaces", "Observation", append(strs, "explanation"), true},
		{"jsonObjects", "Observation", members, false},
	} {
		for path, field := range fieldsNamed(t, table.message) {
			has := slices.ContainsFunc(table.has, func(p any) bool { return strings.HasPrefix(caseName(p.(string))+".", path+".") })
			if !has && (!table.onlyStrings || field.Kind() == protoreflect.StringKind) {
				t.Errorf("add %s of %s to %s", path, table.message, table.name)
			}
		}
	}
	body := s.report(len(s.entries) + 1)["preservation"].(object)
	for path := range fieldsNamed(t, "PreservationReport") {
		parent, name, nested := strings.Cut(path, ".")
		_, has := body[parent]
		if parent == "slots" && nested {
			_, has = body[parent].(object)[name]
		}
		if !has {
			t.Errorf("the model of the report lacks %s", path)
		}
	}
}

func calls(c *catalog.Catalog, steps []step, method string) bool {
	return slices.ContainsFunc(steps, func(s step) bool {
		return s.Call == method && s.Error == nil || calls(c, slices.Concat(s.Steps, c.Macros[s.Use]), method)
	})
}

// So does a method, until a case calls it and the tables of access and pages have it.
func TestTablesHaveEveryMethod(t *testing.T) {
	c, err := Catalog()
	if err != nil {
		t.Fatal(err)
	}
	for _, method := range allMethods() {
		name, takes := string(method.Name()), method.Input().Fields()
		at, served := services[method.Parent().Name()]
		if !served {
			if method.Parent().Name() != "AdmissionService" {
				t.Errorf("add %s to services", method.Parent().Name())
			}
			continue
		}
		if !slices.ContainsFunc(c.Cases, func(k catalog.Case) bool { return calls(c, k.Steps, name) }) &&
			!slices.ContainsFunc(runUses, func(u use) bool { return u.method == name }) {
			t.Errorf("no case calls %s", name)
		}
		if at.name == "promotion" || at.name == "transfer" {
			continue
		}
		for field, uses := range map[protoreflect.Name][]use{"run_id": runUses, "suite": suiteUses} {
			if (takes.ByName(field) != nil || takes.ByName("resource") != nil) && !slices.ContainsFunc(uses, func(u use) bool { return u.method == name }) {
				t.Errorf("add %s to the uses of a %s", name, field)
			}
		}
		if takes.ByName("page_size") != nil && !slices.ContainsFunc(listings, func(l listing) bool { return l.method == name }) {
			t.Errorf("add %s to listings", name)
		}
	}
}

// The models are held to the worked examples of the text that they follow.
func TestModelsAgreeWithTheAnnex(t *testing.T) {
	annex, err := fs.ReadFile(docs.Protocol, "protocol/scoring.md")
	if err != nil {
		t.Fatal(err)
	}
	hits := map[string]cluster{"a": {3, 4}, "b": {1, 4}, "c": {6, 6}, "d": {2, 10}}
	wanted := []string{hash(canonical(readSuite(smallSuite))), fmt.Sprintf("| 3/4, 1/4, 6/6, 2/10 | %.10f |", lowerBound(hits))}
	for _, f := range figures {
		wanted = append(wanted, "`"+f.name+"`")
	}
	for _, members := range schema {
		for _, m := range members {
			wanted = append(wanted, "`"+m.name+"`")
		}
	}
	for _, text := range wanted {
		if !strings.Contains(string(annex), text) {
			t.Errorf("the annex lacks %s", text)
		}
	}
	for i, e := range examples {
		if readSuite(e.document) == nil {
			t.Errorf("example %d is not valid", i)
		}
	}
}
