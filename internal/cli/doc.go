// Package cli is the evidex command. This package lists the commands in the groups of the help, and each
// group has a package below it, in which a command is a struct of options and a run function.
// What several groups need is in command, connect and evidence; no group imports another.
package cli
