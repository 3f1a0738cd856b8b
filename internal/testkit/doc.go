// Package testkit holds what only tests use: a mock model, a real PostgreSQL, small suites, and the
// search for outside data and tools.
package testkit
