//go:build !race

package durable

const defaultRecoveries = 10_000
