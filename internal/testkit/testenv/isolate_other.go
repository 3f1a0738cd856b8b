//go:build !linux

package testenv

import "testing"

// Isolated skips the test, since only Linux has network namespaces.
func Isolated(t *testing.T) bool {
	t.Skip("this test needs a network namespace")
	return false
}
