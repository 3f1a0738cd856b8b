// Package admission is the wing of the admission benchmark, which measures what a stateful system lets
// into shared state: its cases, grading and figures, and the reference system.
package admission
