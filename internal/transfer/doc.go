// Package transfer is the wing that carries a run from one lab to another: the bundle format, its
// verification, its import into a store, and the keys that a lab trusts.
package transfer
