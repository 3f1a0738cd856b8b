// Package implement holds the commands for whoever writes another server, client or validator.
package implement
