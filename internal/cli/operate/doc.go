// Package operate holds the commands of whoever runs a server and looks after its store.
package operate
