package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chai2010/gettext-go/po"

	"github.com/loopbook/loopbook/internal/catalogue"
)

func TestEveryTranslationIsWholeAndCurrent(t *testing.T) {
	english, err := collect("../../..")
	if err != nil {
		t.Fatal(err)
	}
	faults := english.faults
	for _, tag := range catalogue.Tags()[1:] {
		translation, err := readTranslation(os.DirFS("../translations/"+tag), tag)
		if err != nil {
			t.Fatal(err)
		}
		_, found := translation.merge(english.texts)
		faults = append(faults, found...)
	}
	if len(faults) > 0 {
		t.Errorf("run `go generate ./internal/catalogue`, and mend what it lists:\n%s", strings.Join(faults, "\n"))
	}
}

func TestFaults(t *testing.T) {
	for _, test := range []struct{ english, translated, want string }{
		{"%s waits for %d", "%[2]d, %[1]s", ""},
		{"see `a` and [b](b.ipynb)", "[bê](b.ipynb), `a`", ""},
		{"Got", "", "missing"},
		{"%s waits for %d", "%d, %s", "format verbs"},
		{"%s waits", "chờ", "format verbs"},
		{"all of it", "100%s", "format verbs"},
		{"call `next`", "gọi `tiếp`", "code spans"},
		{"[b](b.ipynb)", "[b](c.ipynb)", "links"},
		{"## Title", "# Tên", "markup"},
		{"one\ntwo", "một hai", "2 lines"},
	} {
		got := fault(text{english: test.english}, po.Message{MsgStr: test.translated})
		if !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%q as %q: got the fault %q, want %q", test.english, test.translated, got, test.want)
		}
	}
}

func TestChangedEnglishLeavesItsTranslationStaleAndUnused(t *testing.T) {
	const before, now = "The baker makes a loaf\nin \"three\" seconds.", "The baker makes a loaf\nin \"four\" seconds."
	files := fstest.MapFS{"loop.po": {Data: []byte(po.Message{MsgId: before, MsgStr: "ba\ngiây"}.String())}}
	for range 2 { // an update does not take the mark away
		translation, err := readTranslation(files, "vi")
		if err != nil {
			t.Fatal(err)
		}
		merged, faults := translation.merge([]text{{place: place{file: "loop/a.go"}, english: now}})
		if len(faults) != 1 || !strings.Contains(faults[0], "stale") || !strings.Contains(merged["loop.po"], "three") {
			t.Fatalf("got the faults %q, and the file\n%s", faults, merged["loop.po"])
		}
		files["loop.po"].Data = []byte(merged["loop.po"])
	}
	l, err := catalogue.Load(fstest.MapFS{"vi/loop.po": files["loop.po"]}, "vi")
	if err != nil || l.Text(now) != now {
		t.Errorf("got %q, %v; want the English", l.Text(now), err)
	}
}
