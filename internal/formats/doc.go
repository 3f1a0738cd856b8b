// Package formats is the wing that reads and writes other tools' files and replies.
package formats
