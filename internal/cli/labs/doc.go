// Package labs holds the commands that carry a run from one lab to another, and those for the keys that vouch for it.
package labs
