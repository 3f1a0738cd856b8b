package client

import "testing"

// Dial uses TLS for every host that this denies.
func TestOnlyLoopbackGoesWithoutTLS(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost": true, "127.0.0.1": true, "::1": true,
		"0.0.0.0": false, "192.0.2.1": false, "localhost.example": false, "127.0.0.1.example": false,
	} {
		if isLoopback(host) != want {
			t.Errorf("isLoopback(%q) is %t", host, !want)
		}
	}
}
