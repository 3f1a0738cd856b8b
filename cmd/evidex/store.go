package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
)

// withStore gives a command the flags that name a store, and runs it with a client of that store.
func withStore(cmd *cobra.Command, run func(cmd *cobra.Command, c *client.Client, args []string) error) *cobra.Command {
	addStoreFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, closeStore, err := openStore(cmd)
		if err != nil {
			return err
		}
		defer closeStore()
		return run(cmd, c, args)
	}
	return cmd
}

// addStoreFlags and openStore are the two halves of withStore, for a command that may need no store.
func addStoreFlags(cmd *cobra.Command) {
	cmd.Flags().String("server", "", "use the server at this `host:port`")
	addDataFlag(cmd)
	cmd.Flags().String("as", "local", "without --server, act as this `principal`")
	addDialFlags(cmd, "")
	cmd.MarkFlagsMutuallyExclusive("server", "data")
	cmd.MarkFlagsMutuallyExclusive("server", "as")
}

func openStore(cmd *cobra.Command) (c *client.Client, closeStore func(), err error) {
	if !cmd.Flags().Changed("server") {
		return openLocal(cmd)
	}
	if c, err = dial(cmd, stringFlag(cmd, "server"), ""); err != nil {
		return nil, nil, err
	}
	return c, func() { _ = c.Close() }, nil
}

func addDataFlag(cmd *cobra.Command) {
	cmd.Flags().String("data", "", "the data `folder` (default: $EVIDEX_DATA, or evidex in the user's configuration folder)")
}

// dataDir returns the folder that --data names, or the default one.
func dataDir(cmd *cobra.Command) (string, error) {
	if dir := stringFlag(cmd, "data"); dir != "" {
		return dir, nil
	} else if cmd.Flags().Changed("data") {
		return "", errors.New("--data is empty; name a folder, or leave the flag out")
	}
	if dir := os.Getenv("EVIDEX_DATA"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a data folder with --data", err)
	}
	return filepath.Join(dir, "evidex"), nil
}

// stringFlag and boolFlag return the zero value for a flag that the command lacks.
func stringFlag(cmd *cobra.Command, name string) string {
	value, _ := cmd.Flags().GetString(name)
	return value
}

func boolFlag(cmd *cobra.Command, name string) bool {
	value, _ := cmd.Flags().GetBool(name)
	return value
}
