// Package storage is the wing that keeps things: the SQL store, the Merkle ledger on top of it, the
// signing keys, and the check of all three.
package storage
