package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
)

// openLocal runs the reference server in this process, on the data folder.
func openLocal(cmd *cobra.Command) (c *client.Client, closeStore func(), err error) {
	if _, err := dataDir(cmd); err != nil {
		return nil, nil, err
	}
	return nil, nil, errors.New("this build has no embedded server; give --server")
}
