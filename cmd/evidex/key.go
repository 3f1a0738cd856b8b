package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/transfer/trust"
)

func init() { register(newKeyCommand) }

func newKeyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "key",
		Short:   "Manage this lab's signing key, and the keys of the labs that it trusts",
		Example: "  evidex key show > lab-a.pub\n  evidex key trust lab-a.pub",
	}
	create := withDatabase(&cobra.Command{
		Use:     "create",
		Short:   "Give a new store its signing key and its name",
		Long:    "Give a new store its signing key and its name. A store that is used without this makes up both.",
		Example: "  evidex key create --log-name evidence.example.org",
		Args:    cobra.NoArgs,
	}, mayCreate, createKey)
	create.Flags().String("log-name", "", "the `name` that checkpoints carry for good, such as your lab's domain (default: random)")
	rotate := withDatabase(&cobra.Command{
		Use:   "rotate",
		Short: "Replace the signing key",
		Long: `Replace the signing key, and print the new public key. What the old one signed still verifies.

Copy the new file to each replica, restart them, and send the new public key to the labs that trust you.`,
		Example: "  evidex key rotate",
		Args:    cobra.NoArgs,
	}, mustExist, rotateKey)
	addKeyFlag(create)
	addKeyFlag(rotate)
	cmd.AddCommand(create, rotate, newKeyTrustCommand(), withStore(&cobra.Command{
		Use:     "show",
		Short:   "Print the public key, for other labs to trust",
		Example: "  evidex key show > lab-a.pub",
		Args:    cobra.NoArgs,
	}, showKey))
	return cmd
}

func keyFile(cmd *cobra.Command) (string, error) {
	dir, err := dataDir(cmd)
	return cmp.Or(stringFlag(cmd, "key"), filepath.Join(dir, keyring.FileName)), err
}

func printKeys(cmd *cobra.Command, logName string, keys ...string) error {
	return printResult(cmd, map[string]any{"log_name": logName, "public_key": keys[0], "public_keys": keys}, "%s", printable(keys[0]))
}

func createKey(cmd *cobra.Command, db *store.DB, _ []string) error {
	path, err := keyFile(cmd)
	if err != nil {
		return err
	}
	if identity, err := db.Identity(cmd.Context()); err == nil {
		return fmt.Errorf("the store has a key already, as %s; see 'evidex key show' and 'evidex key rotate'", identity.LogName)
	}
	key, err := keyring.Open(cmd.Context(), db, path, stringFlag(cmd, "log-name"))
	if err != nil {
		return err
	}
	return printKeys(cmd, key.Name(), key.Public())
}

func rotateKey(cmd *cobra.Command, db *store.DB, _ []string) error {
	path, err := keyFile(cmd)
	if err != nil {
		return err
	}
	key, err := keyring.Rotate(cmd.Context(), db, path)
	if err != nil {
		return err
	}
	identity, err := db.Identity(cmd.Context())
	if err != nil {
		return err
	}
	return printKeys(cmd, key.Name(), identity.PublicKeys...)
}

func showKey(cmd *cobra.Command, c *client.Client, _ []string) error {
	capabilities, err := c.Capabilities(cmd.Context())
	if err != nil {
		return err
	}
	if len(capabilities.GetPublicKeys()) == 0 {
		return errors.New("the server signs nothing: it is below the ledger level")
	}
	return printKeys(cmd, capabilities.GetLogName(), capabilities.GetPublicKeys()...)
}

func newKeyTrustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trust [KEY|FILE]...",
		Short: "Trust other labs' public keys, and list those that are trusted",
		Long: `Trust other labs' public keys, and list those that are trusted.

Get a key from its lab, and not from the bundle that it is meant to vouch for. Trust establishes who
recorded a run. It does not make the run true, or let it authorize anything.`,
		Example: "  evidex key trust lab-a.pub\n  evidex key trust --remove lab-a.pub",
		RunE:    trustKeys,
	}
	cmd.Flags().Bool("remove", false, "stop trusting these keys")
	addDataFlag(cmd)
	return cmd
}

func trustKeys(cmd *cobra.Command, args []string) error {
	dir, err := dataDir(cmd)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, trust.FileName)
	given, err := readKeys(args)
	if err != nil {
		return err
	}
	keys, err := trust.Load(path)
	switch {
	case err != nil || len(given) == 0:
	case !boolFlag(cmd, "remove"):
		err = trust.Update(path, given, nil)
	case slices.ContainsFunc(given, func(key string) bool { return !slices.Contains(keys, key) }):
		err = errors.New("a key to remove is not trusted, so nothing was changed; 'evidex key trust' lists those that are")
	default:
		err = trust.Update(path, nil, given)
	}
	if err == nil {
		keys, err = trust.Load(path)
	}
	if err != nil {
		return err
	}
	return printResult(cmd, map[string]any{"trusted_keys": keys}, "%s", cmp.Or(strings.Join(keys, "\n"), "no other lab's key is trusted"))
}
