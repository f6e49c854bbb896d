//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func main() {
	tutorial.Answer("who-starts", "")
}
