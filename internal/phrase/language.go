package phrase

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// A Catalogue holds the translations of one language. Its keys are the English texts.
type Catalogue interface {
	// Tag names the language as BCP 47 does: "vi".
	Tag() string
	// Lookup returns the translation of key, in the plural form for n if it has several.
	Lookup(key string, n int) (text string, found bool)
	// Number groups the digits of a count.
	Number(n int) string
}

// A Language words messages. What its catalogue lacks stays English.
type Language struct{ Catalogue }

// English is the language in which the messages are written.
var English Language

var chosen atomic.Pointer[Language]

// Default gives the language until [Use] is called. It is asked once, when the first message needs it.
var Default = func() Language { return English }

var byDefault = sync.OnceValue(func() Language { return Default() })

// Use sets the reader's language, for the whole process.
func Use(l Language) { chosen.Store(&l) }

// Chosen returns the tag of what [Use] was last given, or "" if it was never called.
func Chosen() string {
	if l := chosen.Load(); l != nil {
		return l.Tag()
	}
	return ""
}

// Current returns the reader's language.
func Current() Language {
	if l := chosen.Load(); l != nil {
		return *l
	}
	return byDefault()
}

// Say is fmt.Sprintf in the reader's language. A format must be a constant, and
// whole: `go generate ./internal/catalogue` finds each that can get here.
func Say(format string, args ...any) string { return Current().Say(format, args...) }

// Text is [Say] for a message that is no format.
func Text(message string) string { return Current().Text(message) }

// Plural takes a message for one thing, and a format whose %s is any other number.
func Plural(n int, one, other string) string {
	if l := Current(); l != English {
		if format, found := l.Lookup(PluralKey(one, other), n); found {
			return fmt.Sprintf(format+"%.0[1]s", Number(n)) // a form need not use the number
		}
	}
	if n == 1 {
		return one
	}
	return fmt.Sprintf(other, Number(n))
}

// PluralKey is the key of a message with plural forms.
func PluralKey(one, other string) string { return one + "\x00" + other }

// Count counts a noun with a regular plural: "1 turn", "1,200 turns".
func Count(n int, noun string) string { return Plural(n, "1 "+noun, "%s "+noun+"s") }

// Say is fmt.Sprintf in l.
func (l Language) Say(format string, args ...any) string {
	if l == English {
		return fmt.Sprintf(format, args...) // by which go vet knows to check the callers
	}
	return fmt.Sprintf(l.Text(format), args...)
}

// Text returns message in l.
func (l Language) Text(message string) string {
	if l != English {
		if text, found := l.Lookup(message, 1); found {
			return text
		}
	}
	return message
}

// Tag names l as BCP 47 does.
func (l Language) Tag() string {
	if l == English {
		return "en"
	}
	return l.Catalogue.Tag()
}
