// Command update runs in the catalogue's folder. It finds all the English that a
// learner reads, brings each language's PO files into line with it, and lists
// what is left for a translator to do.
package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chai2010/gettext-go/po"
	"golang.org/x/text/language"

	"github.com/loopbook/loopbook/internal/catalogue"
)

func main() {
	log.SetFlags(0)
	english, err := collect("../..")
	if err != nil {
		log.Fatal(err)
	}
	faults := english.faults
	folders, _ := filepath.Glob("translations/*") // the pattern is valid
	for _, folder := range folders {
		t, err := readTranslation(os.DirFS(folder), filepath.Base(folder))
		if err != nil {
			log.Fatal(err)
		}
		files, found := t.merge(english.texts)
		faults = append(faults, found...)
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
				log.Fatal(err)
			}
		}
	}
	if len(faults) > 0 {
		log.Fatalf("%s\n%d to mend", strings.Join(faults, "\n"), len(faults))
	}
}

// A translation is the PO files of one language.
type translation struct {
	tag      language.Tag
	comments map[string]string // at the top of each file
	messages []po.Message
}

func readTranslation(folder fs.FS, tag string) (t translation, err error) {
	if t.tag, err = language.Parse(tag); err != nil {
		return t, fmt.Errorf("the folder %s is not named by a language's tag: %w", tag, err)
	}
	t.comments = map[string]string{}
	names, _ := fs.Glob(folder, "*.po") // the pattern is valid
	for _, name := range names {
		file, err := catalogue.Read(folder, name)
		if err != nil {
			return t, fmt.Errorf("%s/%s: %w", tag, name, err)
		}
		t.comments[name], t.messages = file.MimeHeader.TranslatorComment, append(t.messages, file.Messages...)
	}
	return t, nil
}

// merge returns the files as they should be for these texts, and their faults.
func (tr translation) merge(texts []text) (files map[string]string, faults []string) {
	known, wanted := map[string]po.Message{}, map[string]bool{}
	for _, t := range texts {
		wanted[t.key()] = true
	}
	var outdated []po.Message
	for _, m := range tr.messages {
		if known[catalogue.Key(m)] = m; !wanted[catalogue.Key(m)] {
			outdated = append(outdated, m)
		}
	}
	files = map[string]string{}
	for name := range tr.comments {
		files[name] = tr.header(name)
	}
	for _, t := range texts {
		m, found := known[t.key()]
		if !found {
			m = nearest(t, outdated)
		}
		m = tr.entry(t, m)
		name := t.poFile()
		if files[name] == "" {
			files[name] = tr.header(name)
		}
		if problem := fault(t, m); problem != "" {
			faults = append(faults, fmt.Sprintf("translations/%v/%s:%d: %s: %.60q", tr.tag, name, strings.Count(files[name], "\n")+2, problem, t.english))
		}
		files[name] += "\n" + m.String()
	}
	return files, faults
}

func (tr translation) header(name string) string {
	return po.Comment{TranslatorComment: tr.comments[name]}.String() +
		fmt.Sprintf("msgid \"\"\nmsgstr \"\"\n\"Language: %v\\n\"\n\"Content-Type: text/plain; charset=UTF-8\\n\"\n", tr.tag)
}

// entry returns m as the translation of t.
func (tr translation) entry(t text, m po.Message) po.Message {
	if !m.GetFuzzy() {
		m.PrevMsgId = ""
	}
	m.MsgId, m.MsgIdPlural, m.ExtractedComment = t.english, t.plural, t.file
	if t.isComment {
		m.ExtractedComment += ", a comment in code"
	}
	if t.plural == "" {
		m.MsgContext, m.MsgStrPlural = "", nil
		return m
	}
	m.MsgContext = "count" // its singular may be a plain message too
	names := catalogue.PluralForms(tr.tag)
	m.ExtractedComment += ", forms: " + strings.Join(names, ", ")
	m.MsgStrPlural = append(m.MsgStrPlural, make([]string, len(names))...)[:len(names)]
	return m
}

// nearest returns the translation of what t most likely was, marked as stale, if there is one.
func nearest(t text, outdated []po.Message) (best po.Message) {
	words, closest := strings.Fields(t.english), 0.5
	for _, m := range outdated {
		old := strings.Fields(m.MsgId)
		shared := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !slices.Contains(old, word) })
		if likeness := float64(len(shared)) / float64(max(len(words), len(old))); likeness > closest && strings.Join(catalogue.Forms(m), "") != "" {
			best, closest = m, likeness
			best.Flags, best.PrevMsgId = []string{"fuzzy"}, m.MsgId
		}
	}
	return best
}
