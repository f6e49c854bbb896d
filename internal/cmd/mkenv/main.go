// Mkenv creates a Python environment for the Makefile, as "loopbook lab" creates its own.
//
//	mkenv [-conda 'PACKAGE...'] DIR PACKAGE...
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/loopbook/loopbook/internal/pyenv"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("mkenv: ")
	condaOnly := flag.String("conda", "", "more `packages`, which only conda-forge has")
	flag.Parse()
	if flag.NArg() < 2 {
		log.Fatal("usage: mkenv [-conda 'PACKAGE...'] DIR PACKAGE...")
	}
	dir, err := filepath.Abs(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	env := pyenv.Env{Dir: dir, Packages: flag.Args()[1:], CondaOnly: strings.Fields(*condaOnly)}
	if err := env.Ensure(context.Background(), os.Stderr); err != nil {
		log.Fatal(err)
	}
}
