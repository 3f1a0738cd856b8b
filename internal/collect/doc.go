// Package collect is the wing that gets evidence: it calls models, plays admission cases to systems, and
// scores files without a store.
package collect
