package explore

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/play"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// chosen names the members whose content a server chooses, or that depend on its clock or on random
// bytes. The cases check those. A leaf and its text are compared as decoded.
var chosen = map[string]bool{
	"checkpoint": true, "origin": true, "opened_at": true, "recorded_at": true, "text_digest": true, "salt": true,
	"sha256": true, "length": true, "leaf": true, "rejected": true, "parts": true,
}

// scrub returns replies in the terms of a case: with variables for the names that a server gave, and
// without what the protocol leaves to it.
func scrub(steps []catalog.Step, replies []play.Reply, target *play.Target) []play.Reply {
	s := scrubber{names: map[string]string{}}
	for _, role := range play.Principals {
		if name, ok := target.Variables[role].(string); ok {
			s.names[name] = "${" + role + "}"
		}
	}
	for i := range replies {
		if id, _ := tree.Get(replies[i].Response, "run.declaration.run_id").(string); id != "" && s.names[id] == "" {
			s.names[id] = "${" + steps[i].Save + ".run.declaration.run_id}"
		}
		replies[i].Response = s.value("", replies[i].Response)
	}
	return replies
}

type scrubber struct {
	names map[string]string
}

func (s scrubber) value(name string, v any) any {
	switch v := v.(type) {
	case string:
		if variable := s.names[v]; variable != "" && (name == "owner" || name == "principal" || name == "run_id") {
			return variable
		}
		if name == "reason" || name == "cause" { // Where both apply, either may be given.
			return eitherReason.Replace(v)
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			if name != "hashes" {
				items[i] = s.value(name, item)
			}
		}
		return items
	case tree.Map:
		return s.object(name, v)
	}
	return v
}

var eitherReason = strings.NewReplacer("DUPLICATE_KEY", "INVALID_JSON", "duplicate_key", "invalid_json")

func (s scrubber) object(name string, v tree.Map) tree.Map {
	out := tree.Map{}
	for key, member := range v {
		if !chosen[key] {
			out[key] = s.value(key, member)
		}
	}
	switch name {
	case "rejection":
		if delete(out, "message"); out["reason"] == "INVALID_JSON" {
			delete(out, "field")
		}
	case "entries":
		delete(out, "text")
	case "malformed":
		if n, ok := out["duplicate_key"].(float64); ok {
			others, _ := out["invalid_json"].(float64)
			out["invalid_json"] = n + others
			delete(out, "duplicate_key")
		}
	}
	return out
}

// differing returns a pattern for the parts of want in which got differs, and how it does. With no
// problems the pattern is nil.
func differing(path string, want, got any) (pattern any, problems []string) {
	switch w := want.(type) {
	case tree.Map:
		g, ok := got.(tree.Map)
		if pattern = (tree.Map{}); !ok {
			break
		}
		members := tree.Map{}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(append(tree.Keys(w), tree.Keys(g)...)))) {
			if member, found := differing(path+"."+key, w[key], g[key]); found != nil {
				members[key], problems = member, append(problems, found...)
			}
		}
		return unlessSame(members, problems)
	case []any:
		g, _ := got.([]any)
		if pattern = (tree.Map{"$len": float64(len(w))}); len(g) != len(w) {
			break
		}
		items := make([]any, len(w))
		for i := range w {
			items[i] = tree.Map{"$any": true}
			if item, found := differing(fmt.Sprintf("%s[%d]", path, i), w[i], g[i]); found != nil {
				items[i], problems = item, append(problems, found...)
			}
		}
		return unlessSame(items, problems)
	case float64:
		g, ok := got.(float64)
		isFigure := strings.HasPrefix(path, ".report.") && w != math.Trunc(w) || strings.Contains(path, ".interval.")
		if ok && (cmp.Compare(g, w) == 0 || isFigure && math.Abs(g-w) <= 1e-9) {
			return nil, nil
		}
		if pattern = w; isFigure {
			pattern = tree.Map{"$near": w}
		}
	default:
		if pattern = want; want == got {
			return nil, nil
		}
	}
	return pattern, []string{fmt.Sprintf("%s: wanted %s, got %s", strings.Trim(strconv.Quote(strings.TrimPrefix(path, ".")), `"`), tree.Show(want), tree.Show(got))}
}

func unlessSame(pattern any, problems []string) (any, []string) {
	if problems == nil {
		return nil, nil
	}
	return pattern, problems
}
