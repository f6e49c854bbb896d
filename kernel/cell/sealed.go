package cell

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

const sealedMagic = "%%sealed"

// Sealed is code that defines exercises, in a cell that does not show it. That
// keeps solutions out of sight, not secret.
type Sealed struct {
	Source string
	// File, if set, names Source in messages, and keeps it apart from the notebook:
	// neither sees the other's declarations.
	File      string   `json:",omitempty"`
	Exercises []string `json:",omitempty"` // those that it is known to define
	// Starters are those exercises' cells as they were handed out, by ID.
	Starters map[string]string `json:",omitempty"`
}

// Cell returns the text of the cell.
func (s Sealed) Cell() string {
	data, _ := json.Marshal(s) // it holds only strings
	text := sealedMagic + " Run this cell first. It sets up the exercise below."
	for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, data), 100) {
		text += "\n" + string(line)
	}
	return text
}

// IsSealed reports whether source is a sealed cell, whole or damaged.
func IsSealed(source string) bool { return strings.HasPrefix(strings.TrimSpace(source), sealedMagic) }

// Unseal returns what a sealed cell holds.
func Unseal(source string) (s Sealed, err error) {
	_, body, _ := strings.Cut(strings.TrimSpace(source), "\n")
	data, err := base64.StdEncoding.DecodeString(body)
	if err != nil || json.Unmarshal(data, &s) != nil {
		return Sealed{}, errors.New("this cell sets up an exercise, and has been changed. Undo that, or take it from a fresh copy of the notebook")
	}
	return s, nil
}
