package api

import (
	"bytes"
	"flag"
	"go/types"
	"os"
	"path"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

var release = flag.String("release", "", "a checkout of a release, whose API is to be the snapshot in testdata")

// public lists the packages that programs and cells use, each after its imports.
var public = []string{"loop", "loop/toy", "tutorial/display", "loop/durable", "loop/explore", "tutorial"}

func snapshotOf(name string) string { return "testdata/" + path.Base(name) + ".api" }

func released(name string) ([]byte, error) { return os.ReadFile(snapshotOf(name)) }

func TestTheReleasedAPIStillHolds(t *testing.T) {
	if *release != "" {
		writeSnapshot(t, *release)
	}
	today, err := Load(".", public)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range breaks(t, today, today.Source) {
		t.Error(change)
	}

	// Each of these edits is a break, and has to be seen as one.
	for edit, want := range map[[2]string]string{
		{"func Sleep(", "func Doze("}:                           "Sleep: removed",
		{"(*Queue[T]) Len() int", "(*Queue[T]) Len() uint"}:     "Len: changed",
		{"\tAwaited ", "\tWaitedFor "}:                          "TraceEvent.Awaited: removed",
		{"type Host interface {", "type Host interface { M();"}: "Host.M: added",
	} {
		found := strings.Join(breaks(t, today, func(name string) ([]byte, error) {
			text, err := today.Source(name)
			return bytes.Replace(text, []byte(edit[0]), []byte(edit[1]), 1), err
		}), "\n")
		if !strings.Contains(found, want) {
			t.Errorf("%q for %q went unnoticed: %s", edit[1], edit[0], found)
		}
	}
}

func breaks(t *testing.T, c *Checkout, source func(string) ([]byte, error)) (found []string) {
	check := func(source func(string) ([]byte, error)) map[string]*types.Package {
		checked, err := c.Check(public, source)
		if err != nil {
			t.Fatal(err)
		}
		return checked
	}
	before, after := check(released), check(source)
	for _, name := range public {
		for _, change := range apidiff.Changes(before[name], after[name]).Changes {
			if !change.Compatible {
				found = append(found, name+": "+change.Message)
			}
		}
	}
	return found
}

func writeSnapshot(t *testing.T, dir string) {
	c, err := Load(dir, public)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range public {
		text, err := c.Source(name)
		if err == nil {
			err = os.WriteFile(snapshotOf(name), text, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
