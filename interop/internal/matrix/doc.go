// Package matrix tests each language's client against the conformance suite, each server and every
// other client, and runs the documented examples from installed packages. It has only tests.
package matrix
