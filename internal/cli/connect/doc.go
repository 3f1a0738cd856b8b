// Package connect holds the flags that name a data folder, a database or a server, and opens what they name.
package connect
