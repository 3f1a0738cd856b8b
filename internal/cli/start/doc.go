// Package start holds the commands that a new user meets first: those that turn files and runs into figures.
package start
