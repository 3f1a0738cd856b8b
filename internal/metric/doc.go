// Package metric is the wing of rates, ranges and intervals, which every kind of run shares. It imports
// no other wing.
package metric
