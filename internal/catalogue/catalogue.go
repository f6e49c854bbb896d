// Package catalogue holds the translations: a folder of gettext PO files for each
// language, named by its tag. A message's key is its English text.
package catalogue

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/chai2010/gettext-go/po"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"
	"golang.org/x/text/unicode/norm"

	"github.com/loopbook/loopbook/internal/phrase"
)

//go:generate go run ./update

//go:embed translations/*/*.po
var translations embed.FS

// Tags lists the languages, English first.
func Tags() []string {
	tags := []string{"en"}
	folders, _ := translations.ReadDir("translations") // it is embedded
	for _, folder := range folders {
		tags = append(tags, folder.Name())
	}
	return tags
}

var opened sync.Map // of phrase.Language by its folder

// Open returns the language that a tag such as "vi", "vi-VN" or "vi_VN.UTF-8" names.
// Its files are read at the first call.
func Open(name string) (phrase.Language, error) {
	locale, _, _ := strings.Cut(strings.TrimSpace(name), ".")
	tag, _ := language.Parse(locale) // what is no tag matches no folder
	base, _, _ := tag.Raw()
	folder := tag.String()
	if !slices.Contains(Tags(), folder) {
		folder = base.String()
	}
	if name == "" || folder == "en" {
		return phrase.English, nil
	} else if !slices.Contains(Tags(), folder) {
		return phrase.English, fmt.Errorf("there is no edition in %q; the languages are %s", name, strings.Join(Tags(), ", "))
	}
	if l, found := opened.Load(folder); found {
		return l.(phrase.Language), nil
	}
	l, err := Load(translations, path.Join("translations", folder))
	if err == nil {
		opened.Store(folder, l)
	}
	return l, err
}

// All yields every language, English first, and reads none before it is asked for.
func All(yield func(phrase.Language) bool) {
	for _, tag := range Tags() {
		if l, err := Open(tag); err == nil && !yield(l) {
			return
		}
	}
}

// Load reads the PO files of a folder that is named by its language's tag.
func Load(files fs.FS, folder string) (phrase.Language, error) {
	tag, err := language.Parse(path.Base(folder))
	if err != nil {
		return phrase.English, fmt.Errorf("%s is not named by a language's tag: %w", folder, err)
	}
	c := &catalogue{tag, catalog.NewBuilder(), message.NewPrinter(tag)}
	names, _ := fs.Glob(files, folder+"/*.po") // the pattern is valid
	for _, name := range names {
		file, err := Read(files, name)
		for i := 0; err == nil && i < len(file.Messages); i++ {
			err = c.add(file.Messages[i])
		}
		if err != nil {
			return phrase.English, fmt.Errorf("%s: %w", name, err)
		}
	}
	return phrase.Language{Catalogue: c}, nil
}

// Read reads a PO file, whatever its editor did to accents and the byte-order mark.
func Read(files fs.FS, name string) (*po.File, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	return po.Load([]byte(norm.NFC.String(strings.TrimPrefix(string(data), "\uFEFF"))))
}

// Key returns what a message is looked up by.
func Key(m po.Message) string {
	if m.MsgIdPlural == "" {
		return m.MsgId
	}
	return phrase.PluralKey(m.MsgId, m.MsgIdPlural)
}

// Forms returns a message's translation, or its plural forms.
func Forms(m po.Message) []string {
	if m.MsgIdPlural == "" {
		return []string{m.MsgStr}
	}
	return m.MsgStrPlural
}

// PluralForms names the forms that a language has for whole numbers, in the order
// of CLDR, which is that of msgstr[0], msgstr[1] and so on.
func PluralForms(tag language.Tag) (names []string) {
	used := map[plural.Form]bool{}
	for n := range 200 { // the rules go by the last two digits
		used[plural.Cardinal.MatchPlural(tag, n, 0, 0, 0, 0)] = true
	}
	for i, form := range []plural.Form{plural.Zero, plural.One, plural.Two, plural.Few, plural.Many, plural.Other} {
		if used[form] {
			names = append(names, []string{"zero", "one", "two", "few", "many", "other"}[i])
		}
	}
	return names
}

type catalogue struct {
	tag      language.Tag
	messages *catalog.Builder
	printer  *message.Printer
}

// add leaves out what is not translated, or was translated from other English.
func (c *catalogue) add(m po.Message) error {
	forms := Forms(m)
	if m.GetFuzzy() || len(forms) == 0 || slices.Contains(forms, "") {
		return nil
	}
	if len(forms) == 1 {
		return c.messages.SetString(c.tag, Key(m), forms[0])
	}
	var cases []any
	for i, name := range PluralForms(c.tag) {
		cases = append(cases, name, forms[min(i, len(forms)-1)])
	}
	return c.messages.Set(c.tag, Key(m), plural.Selectf(1, "", cases...))
}

func (c *catalogue) Tag() string         { return c.tag.String() }
func (c *catalogue) Number(n int) string { return c.printer.Sprint(n) }

func (c *catalogue) Lookup(key string, n int) (string, bool) {
	f := &form{n: n}
	err := c.messages.Context(c.tag, f).Execute(key)
	return f.text, err == nil
}

// A form receives a message unformatted. Package message would put separators
// into line numbers and a learner's values, so fmt does the formatting.
type form struct {
	n    int
	text string
}

func (f *form) Arg(int) any        { return f.n }
func (f *form) Render(text string) { f.text += text }
