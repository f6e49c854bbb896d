package eval

import (
	"encoding/json"
	"go/token"
	"slices"

	"github.com/loopbook/loopbook/internal/catalogue"
	"github.com/loopbook/loopbook/internal/phrase"
)

// A record is the data of an Entry. It lives no longer than the kernel's process.
type record struct {
	Import   string    `json:",omitempty"`
	Variable bool      `json:",omitempty"`
	Origin   string    `json:",omitempty"`
	Line     int       `json:",omitempty"`
	Text     string    `json:",omitempty"`
	Imports  imports   `json:",omitempty"`
	Imported *Imported `json:",omitempty"`
	Setting  *setting  `json:",omitempty"`
	Language string    `json:",omitempty"`
}

func (r record) entry(key string) Entry {
	data, _ := json.Marshal(r) // it holds only strings and numbers
	return Entry{key, data}
}

func (s *Session) write(entries []Entry) {
	if s.config.Journal != nil && len(entries) > 0 {
		s.config.Journal(entries)
	}
}

// journalLanguage keeps what tutorial.Language has chosen for the next worker.
func (s *Session) journalLanguage() {
	if tag := phrase.Chosen(); tag != s.language {
		s.language = tag
		s.write([]Entry{record{Language: tag}.entry("the language")})
	}
}

func (c *change) journal() {
	var entries []Entry
	for key, d := range c.fresh {
		switch {
		case isHidden(key):
		case d == nil:
			entries = append(entries, Entry{Key: key})
		case d.variable != nil:
			entries = append(entries, record{Variable: true}.entry(key))
		default:
			position, _ := d.origin.locate(d.piece.start)
			entries = append(entries, record{Origin: position.File, Line: position.Line, Text: d.piece.text, Imports: d.piece.imports}.entry(key))
		}
	}
	for name, path := range c.imports {
		entries = append(entries, record{Import: path}.entry(name))
	}
	c.session.write(entries)
}

// Restore declares again what another session's journal recorded. It returns the
// names of that session's variables, whose values went with it.
func (s *Session) Restore(entries []Entry) (lostVariables []string) {
	c := s.newChange(newOrigin("the restart", "", 1))
	pieces := map[string]*piece{}
	var gone []Entry
	for _, entry := range entries {
		var r record
		switch err := json.Unmarshal(entry.Data, &r); {
		case err != nil: // it is empty: the name is gone
		case r.Imported != nil:
			c.restoreImported(*r.Imported)
		case r.Setting != nil:
			_ = r.Setting.apply() // if the folder has gone, the notebook's serves
		case r.Language != "":
			l, _ := catalogue.Open(r.Language) // it has been opened before
			phrase.Use(l)
		case r.Import != "":
			c.imports[entry.Key] = r.Import
		case r.Variable:
			lostVariables, gone = append(lostVariables, entry.Key), append(gone, Entry{Key: entry.Key})
		default:
			p := pieces[string(entry.Data)]
			if p == nil {
				p = &piece{origin: newOrigin(r.Origin, r.Text, r.Line), text: r.Text, imports: r.Imports}
				p.parse("", "")
				pieces[string(entry.Data)] = p
			}
			for _, d := range declarationsIn(p) {
				if d.key == entry.Key || d.kind == kind(token.FUNC) {
					d.key, c.fresh[entry.Key] = entry.Key, d
				}
			}
		}
	}
	s.write(gone)
	c.refresh()
	slices.Sort(lostVariables)
	return lostVariables
}
