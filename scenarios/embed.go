// Package scenarios holds the built-in scenarios, one folder each.
package scenarios

import "embed"

// FS has a folder for each scenario, named after it.
//
//go:embed */*
var FS embed.FS
