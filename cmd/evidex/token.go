package main

import (
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/protocol/principal"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

func init() { register(newTokenCommand) }

func newTokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Create, list and revoke a server's bearer tokens",
		Long: `Create, list and revoke a server's bearer tokens. Changes take effect at once, even while it runs.

From the first token on, every call needs one. What was stored before belongs to the principal "local".`,
		Example: "  evidex token create alice",
	}
	create := withDatabase(&cobra.Command{
		Use:     "create PRINCIPAL",
		Short:   "Print a new token, of which only a hash is stored",
		Example: "  evidex token create alice --expires 720h > alice.token",
		Args:    cobra.ExactArgs(1),
	}, mayCreate, createToken)
	create.Flags().Duration("expires", 0, "how long the token is valid (default: until it is revoked)")
	cmd.AddCommand(create, withDatabase(&cobra.Command{
		Use:     "list",
		Short:   "List the tokens, without their secrets",
		Example: "  evidex token list",
		Args:    cobra.NoArgs,
	}, mustExist, listTokens), withDatabase(&cobra.Command{
		Use:     "revoke ID",
		Short:   "End a token for good",
		Example: "  evidex token revoke 3f9c77d0b2e1",
		Args:    cobra.ExactArgs(1),
	}, mustExist, revokeToken))
	return cmd
}

func createToken(cmd *cobra.Command, db *store.DB, args []string) error {
	if err := principal.Check(args[0]); err != nil {
		return err
	}
	var expiresAt time.Time
	if life, _ := cmd.Flags().GetDuration("expires"); life > 0 {
		expiresAt = time.Now().Add(life)
	} else if cmd.Flags().Changed("expires") {
		return errors.New("--expires must be positive, such as 720h")
	}
	token, secret, err := db.CreateToken(cmd.Context(), args[0], expiresAt)
	if err != nil {
		return err
	}
	fields := tokenFields(token)
	fields["token"] = secret
	return printResult(cmd, fields, "%s", secret)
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

func listTokens(cmd *cobra.Command, db *store.DB, _ []string) error {
	tokens, err := db.ListTokens(cmd.Context())
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		for _, token := range tokens {
			if err := printJSON(cmd.OutOrStdout(), tokenFields(token)); err != nil {
				return err
			}
		}
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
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

func revokeToken(cmd *cobra.Command, db *store.DB, args []string) error {
	// The argument is never echoed, since it may be a secret given by mistake.
	if err := db.RevokeToken(cmd.Context(), args[0]); errors.Is(err, store.ErrNotFound) {
		return errors.New("no token has that id; 'evidex token list' shows the ids")
	} else if err != nil {
		return err
	}
	return printResult(cmd, map[string]any{"id": args[0], "valid": false}, "revoked %s", args[0])
}
