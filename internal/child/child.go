// Package child gives a child process a pair of pipes of its own, beside its standard streams,
// and sees that it ends with its parent.
package child
