// Package cases holds the conformance suite's data. docs/conformance-cases.md describes the format.
package cases

import "embed"

// Files has the case files, which are the YAML files one folder deep, and the folder `vectors`.
//
//go:embed */*
var Files embed.FS
