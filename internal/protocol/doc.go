// Package protocol is the wing that says what a message is and which verdict it gets. It does no I/O, so
// a server, a client and an offline verifier all reach the same verdict.
package protocol
