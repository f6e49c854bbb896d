// Package loop is an event loop for Go that runs things in the same order as
// Python's asyncio.
package loop
