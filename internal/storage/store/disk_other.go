//go:build !linux && !darwin && !windows

package store

func systemMountOf(string) mount { return mount{} }
