// Package command is what every command has: its streams, its exit status, the types of its flags and the
// one writer of output files.
package command
