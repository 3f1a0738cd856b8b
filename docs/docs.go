// Package docs holds the pages that the binary carries, so that it alone is enough to implement from.
package docs

import "embed"

// Protocol has the protocol's text, with its annexes, and the manual of the conformance suite.
//
//go:embed protocol.md protocol/*.md conformance.md
var Protocol embed.FS
