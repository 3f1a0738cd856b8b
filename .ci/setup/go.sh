# shellcheck shell=bash
go mod download
