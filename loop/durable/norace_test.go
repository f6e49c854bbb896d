//go:build !race

package durable

const defaultRecoveries = 4000
