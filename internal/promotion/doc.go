// Package promotion is the wing that leads from evidence to action: profiles, receipts, policies, and the
// rules of the journal that records each step.
package promotion
