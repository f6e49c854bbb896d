//go:build race

package durable

// SQLite is twenty times slower under the race detector.
const defaultRecoveries = 200
