package phrase

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// The text of an error, a panic or a warning is a value: programs print it and
// compare it, and durable stores it. So it is English in every language. Its
// translation is put by when it is made, for whoever shows it to the reader.

// maxKept is how many of the latest translations are put by. An older text is shown in English.
const maxKept = 256

type translation struct{ english, translated string }

var kept struct {
	sync.Mutex
	latest []translation
}

// sentinels has the texts of the errors that [New] has made.
var sentinels []string

// New is errors.New for a package-level error that [Shown] can translate.
func New(text string) error {
	sentinels = append(sentinels, text)
	return errors.New(text)
}

// Keep returns what word says in English, and puts by what it says in the reader's language.
func Keep(word func(Language) string) string {
	english := word(English)
	if l := Current(); l != English {
		t := translation{english, word(l)}
		if t.translated == english {
			return english // and it must not hide a part of it that is kept
		}
		kept.Lock()
		defer kept.Unlock()
		kept.latest = append(slices.DeleteFunc(kept.latest, func(old translation) bool { return old.english == english }), t)
		kept.latest = kept.latest[max(0, len(kept.latest)-maxKept):]
	}
	return english
}

// Sprintf is fmt.Sprintf for the text of a panic or a warning, which [Shown] can translate.
func Sprintf(format string, args ...any) string { return Errorf(format, args...).Error() }

// Errorf is fmt.Errorf for an error that [Shown] can translate.
func Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	Keep(func(l Language) string {
		if l == English {
			return err.Error()
		}
		return Shown(fmt.Errorf(l.Text(format), l.parts(args)...).Error())
	})
	return err
}

// A Fragment is words that are an argument of [Errorf] or [Sprintf]. They are too
// few to be kept alone: a learner's own text might hold them.
type Fragment struct {
	format string
	args   []any
}

// Part returns a Fragment, which prints in English.
func Part(format string, args ...any) Fragment { return Fragment{format, args} }

func (f Fragment) String() string { return English.Say(f.format, f.args...) }

// parts returns args with each Fragment in l.
func (l Language) parts(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		if f, ok := arg.(Fragment); ok {
			args[i] = l.Say(f.format, l.parts(f.args)...)
		}
	}
	return args
}

// Shown returns text with each kept text in it translated, however it was wrapped.
func Shown(text string) string {
	if Current() == English {
		return text
	}
	kept.Lock()
	found := slices.DeleteFunc(slices.Clone(kept.latest), func(t translation) bool { return t.english == "" || !strings.Contains(text, t.english) })
	kept.Unlock()
	for _, sentinel := range sentinels {
		if strings.Contains(text, sentinel) {
			found = append(found, translation{sentinel, Text(sentinel)})
		}
	}
	slices.SortStableFunc(found, func(a, b translation) int { return len(b.english) - len(a.english) })
	var pairs []string
	for _, t := range found {
		pairs = append(pairs, t.english, t.translated)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
