// Command trace writes docs/traceability.md, and fails if a requirement is not accounted for. Run it
// from the project's root. With -check it writes nothing, and also fails if the page is stale.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/evidex-protocol/evidex/interop/internal/fault"
	"github.com/evidex-protocol/evidex/interop/internal/generate"
)

const pagePath = "docs/traceability.md"

func main() {
	check := flag.Bool("check", false, "compare the page instead of writing it")
	flag.Parse()
	if err := run(*check); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(check bool) error {
	c, err := generate.Catalog()
	if err != nil {
		return err
	}
	t, err := read(os.DirFS("."), c.Cases, fault.All())
	if err != nil {
		return err
	}
	if err := t.gaps(); err != nil {
		return fmt.Errorf("%w\ndocs/conformance-cases.md says how to close a gap", err)
	}
	if !check {
		return os.WriteFile(pagePath, t.page(), 0o666)
	}
	if written, err := os.ReadFile(pagePath); err != nil || !bytes.Equal(written, t.page()) {
		return errors.Join(err, errors.New(pagePath+" is stale; run 'make trace'"))
	}
	return nil
}
