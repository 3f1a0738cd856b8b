package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// Principals are the names by which cases know the bearers of the tokens, in order.
var Principals = []string{"alice", "bob", "carol"}

// ErrSamePrincipal means that a server takes two tokens as one principal.
var ErrSamePrincipal = errors.New("two of the tokens are of one principal")

// NewTarget returns a server's target, which is ready once it has met its first principal.
func NewTarget(server proxy.Handler) *Target {
	return &Target{Server: server, Tokens: map[string]string{}, Variables: tree.Map{}}
}

// Meet learns whose the next token is and, from the first, what the server claims. The token is empty
// for a server without credentials.
func (t *Target) Meet(ctx context.Context, token string) error {
	capabilities, err := Capabilities(ctx, t.Server, token)
	if err != nil {
		return err
	}
	role, name := Principals[len(t.Tokens)], tree.Get(capabilities, "principal")
	for earlier := range t.Tokens {
		if t.Variables[earlier] == name {
			return fmt.Errorf("%w, %q", ErrSamePrincipal, name)
		}
	}
	if t.Variables[role] = name; token != "" {
		t.Tokens[role] = token
	}
	if role == Principals[0] {
		t.Variables["capabilities"], t.Versions = capabilities, tree.Get(capabilities, "versions")
		for _, claim := range slices.Concat(asList(tree.Get(capabilities, "levels")), asList(tree.Get(capabilities, "features"))) {
			t.Claims = append(t.Claims, strings.ToLower(fmt.Sprint(claim)))
		}
	}
	return nil
}

// TokensNeeded returns how many tokens a built case needs: enough for each principal that calls in it
// or is named in it, and one if it tries a call without a valid token.
func TokensNeeded(c *catalog.Catalog, k catalog.Case) int {
	n := need{catalog: c, seen: map[string]bool{}}
	n.steps(k.Steps)
	return n.tokens
}

type need struct {
	catalog *catalog.Catalog
	seen    map[string]bool
	tokens  int
}

func (n *need) steps(steps []catalog.Step) {
	for _, s := range steps {
		if s.As == "nobody" || s.As == "impostor" {
			n.tokens = max(n.tokens, 1)
		}
		n.name(s.As)
		n.value([]any{s.Send, s.Value, s.Each, s.With, s.Request, s.Want, s.Error})
		n.steps(slices.Concat(s.Steps, n.catalog.Macros[s.Use]))
	}
}

func (n *need) name(name string) {
	if i := slices.Index(Principals, name); i > 0 {
		n.tokens = max(n.tokens, i+1)
	} else if !n.seen[name] {
		n.seen[name] = true
		n.value(n.catalog.Fixtures[name])
	}
}

func (n *need) value(v any) {
	for _, name := range tree.Names(v) {
		n.name(name)
	}
}
