// Package benchmarks holds the commands of the two benchmarks: preservation and admission.
package benchmarks
