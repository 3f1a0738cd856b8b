// Package base is the wing of plumbing that knows nothing of evidex. It imports no other wing.
package base
