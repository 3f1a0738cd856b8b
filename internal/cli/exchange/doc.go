// Package exchange holds the commands that put observations into runs, read them back and share them.
package exchange
