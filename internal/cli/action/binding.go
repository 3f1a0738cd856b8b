package action

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
)

// A binding holds the three ways to name an action, a context, a subject or a proposition.
type binding struct {
	noun              string
	text, file, given command.Optional[string]
}

func (b *binding) addFlags(cmd *cobra.Command, noun string) {
	b.noun = noun
	cmd.Flags().Var(&b.text, noun, "the "+noun+", as `text`")
	cmd.Flags().Var(&b.file, noun+"-file", "the "+noun+", as a JSON or YAML `file`")
	cmd.Flags().Var(&b.given, noun+"-digest", "the "+noun+", as a `SHA-256` in unpadded base64url")
	cmd.MarkFlagsMutuallyExclusive(noun, noun+"-file", noun+"-digest")
}

// require demands one of the three flags.
func (b *binding) require(cmd *cobra.Command) {
	cmd.MarkFlagsOneRequired(b.noun, b.noun+"-file", b.noun+"-digest")
}

func (b *binding) isGiven() bool { return b.text.Given || b.file.Given || b.given.Given }

// digest returns the digest that the flags give, or none. An empty flag is refused, since
// an unset shell variable would otherwise unbind a receipt.
func (b *binding) digest() (receipt.Digest, error) {
	switch {
	case b.text.Given && b.text.Value == "":
		return "", fmt.Errorf("--%s is empty; give the %s, or leave the flag out", b.noun, b.noun)
	case b.text.Given:
		return receipt.Sum([]byte(b.text.Value)), nil
	case b.file.Given:
		document, err := evidence.ReadDocument(b.file.Value)
		if err != nil {
			return "", err
		}
		if err := document.CheckLiterals(profile.CheckVersion); err != nil {
			return "", err
		}
		digest, err := receipt.SumJSON(document.JSON)
		if err != nil {
			return "", fmt.Errorf("%s: %w", document.Name, err)
		}
		return digest, nil
	case b.given.Given && !receipt.Digest(b.given.Value).Valid():
		return "", fmt.Errorf("--%s-digest: give a SHA-256 in unpadded base64url, which has 43 characters", b.noun)
	}
	return receipt.Digest(b.given.Value), nil
}

// bindings are what a receipt is bound to.
type bindings struct{ action, context binding }

func (b *bindings) addFlags(cmd *cobra.Command) {
	b.action.addFlags(cmd, "action")
	b.context.addFlags(cmd, "context")
}

func (b *bindings) digests() (action, context receipt.Digest, err error) {
	if action, err = b.action.digest(); err == nil {
		context, err = b.context.digest()
	}
	return action, context, err
}

func fileDigest(path string) (receipt.Digest, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return receipt.NewDigest([sha256.Size]byte(hash.Sum(nil))), err
}

// parseTime reads the value of a flag: "now", a date in UTC or an RFC 3339 time.
func parseTime(name, value string) (time.Time, error) {
	given := strings.ToUpper(strings.Replace(strings.TrimSpace(value), " ", "T", 1))
	if given == "NOW" {
		return time.Now(), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, given); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("--%s: write a date as 2026-11-02, or a time with its zone as 2026-11-02T14:30:00Z", name)
}
