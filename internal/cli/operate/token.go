package operate

import (
	"context"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/protocol/principal"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// Token returns `evidex token`.
func Token(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Create, list and revoke a server's bearer tokens",
		Long: `Create, list and revoke a server's bearer tokens. Changes take effect at once, even while it runs.

From the first token on, every call needs one. What was stored before belongs to the principal "local".`,
		Example: "  evidex token create alice",
	}
	cmd.AddCommand(tokenCreateCommand(env), tokenListCommand(env), tokenRevokeCommand(env))
	return cmd
}

type tokenCreateOptions struct {
	database connect.Database
	expires  command.Optional[time.Duration]
}

func tokenCreateCommand(env *command.Env) *cobra.Command {
	var o tokenCreateOptions
	cmd := &cobra.Command{
		Use:     "create PRINCIPAL",
		Short:   "Print a new token, of which only a hash is stored",
		Example: "  evidex token create alice --expires 720h > alice.token",
		Args:    cobra.ExactArgs(1),
		RunE:    o.database.Run(env, connect.Tokens, o.run),
	}
	o.database.AddFlags(cmd)
	cmd.Flags().Var(&o.expires, "expires", "how long the token is valid (default: until it is revoked)")
	return cmd
}

func (o *tokenCreateOptions) run(ctx context.Context, env *command.Env, db *store.DB, args []string) error {
	if err := principal.Check(args[0]); err != nil {
		return err
	}
	var expiresAt time.Time
	if life := o.expires.Value; life > 0 {
		expiresAt = time.Now().Add(life)
	} else if o.expires.Given {
		return errors.New("--expires must be positive, such as 720h")
	}
	token, secret, err := db.CreateToken(ctx, args[0], expiresAt)
	if err != nil {
		return err
	}
	fields := tokenFields(token)
	fields["token"] = secret
	return env.Print(fields, "%s", secret)
}

func tokenFields(token store.Token) map[string]any {
	fields := map[string]any{"id": token.ID, "principal": token.Principal, "valid": token.Valid(time.Now())}
	for name, at := range map[string]time.Time{"created_at": token.CreatedAt, "expires_at": token.ExpiresAt, "revoked_at": token.RevokedAt} {
		if fields[name] = nil; !at.IsZero() {
			fields[name] = at.Format(time.RFC3339)
		}
	}
	return fields
}

type tokenListOptions struct {
	database connect.Database
}

func tokenListCommand(env *command.Env) *cobra.Command {
	var o tokenListOptions
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the tokens, without their secrets",
		Example: "  evidex token list",
		Args:    cobra.NoArgs,
		RunE:    o.database.Run(env, connect.Existing, o.run),
	}
	o.database.AddFlags(cmd)
	return cmd
}

func (o *tokenListOptions) run(ctx context.Context, env *command.Env, db *store.DB, _ []string) error {
	tokens, err := db.ListTokens(ctx)
	if err != nil {
		return err
	}
	if env.JSON {
		for _, token := range tokens {
			if err := command.WriteJSON(env.Out, tokenFields(token)); err != nil {
				return err
			}
		}
		return nil
	}
	table := tabwriter.NewWriter(env.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tPRINCIPAL\tCREATED\tSTATE")
	for _, token := range tokens {
		state := "valid"
		switch {
		case !token.RevokedAt.IsZero():
			state = "revoked"
		case !token.Valid(time.Now()):
			state = "expired"
		case !token.ExpiresAt.IsZero():
			state = "valid until " + token.ExpiresAt.Format(time.RFC3339)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", token.ID, token.Principal, token.CreatedAt.Format(time.RFC3339), state)
	}
	return table.Flush()
}

type tokenRevokeOptions struct {
	database connect.Database
}

func tokenRevokeCommand(env *command.Env) *cobra.Command {
	var o tokenRevokeOptions
	cmd := &cobra.Command{
		Use:     "revoke ID",
		Short:   "End a token for good",
		Example: "  evidex token revoke 3f9c77d0b2e1",
		Args:    cobra.ExactArgs(1),
		RunE:    o.database.Run(env, connect.Existing, o.run),
	}
	o.database.AddFlags(cmd)
	return cmd
}

func (o *tokenRevokeOptions) run(ctx context.Context, env *command.Env, db *store.DB, args []string) error {
	// The argument is never echoed, since it may be a secret given by mistake.
	if err := db.RevokeToken(ctx, args[0]); errors.Is(err, store.ErrNotFound) {
		return errors.New("no token has that id; 'evidex token list' shows the ids")
	} else if err != nil {
		return err
	}
	return env.Print(map[string]any{"id": args[0], "valid": false}, "revoked %s", args[0])
}
