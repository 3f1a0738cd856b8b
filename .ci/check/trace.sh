# shellcheck shell=bash
go run ./interop/internal/trace -check
