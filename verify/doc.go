// Package verify checks another lab's bundle or receipt, with no server and no network. The commands
// 'evidex verify' and 'evidex receipt verify' are built on it.
//
// [Bundle] and [Receipt] return a nil error only if every check passes. If a check fails but the file
// could be read, they return a result too, which reports the checks apart. Errors hold their evidence as
// fields: find them with [errors.As].
//
// This is not part of package client because it holds every judge and scorer, which a program that
// only sends evidence does not need.
package verify
