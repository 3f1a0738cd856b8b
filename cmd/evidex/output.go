package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

// wantsJSON reports whether --json was given.
func wantsJSON(cmd *cobra.Command) bool { return boolFlag(cmd, "json") }

// printJSON writes v, which may hold protocol messages, as one line.
func printJSON(w io.Writer, v any) error {
	data, err := plainjson.Marshal(v)
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}

// printResult writes v with --json, and otherwise the formatted line.
func printResult(cmd *cobra.Command, v any, format string, args ...any) error {
	if wantsJSON(cmd) {
		return printJSON(cmd.OutOrStdout(), v)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), format+"\n", args...)
	return err
}

// printable returns someone else's text as it is, or quoted if it could move a terminal's cursor.
func printable(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(s)
	}
	return s
}

// advice says what to do about a failure whose message comes from the transport.
func advice(err error) string {
	e, ok := errors.AsType[*client.Error](err)
	switch {
	case ok && e.Code == codes.Unavailable && e.Reason == "":
		return "\ncheck that a server listens at that address, and that --tls, --ca or --plaintext matches it"
	case ok && e.Code == codes.Unauthenticated:
		return "\nset EVIDEX_TOKEN, or give --token-file, to a token from 'evidex token create'"
	}
	return ""
}
