package mutate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// A simple statement fills one line, and is part of the answer.
	compound = regexp.MustCompile(`^\s*($|#|import |from |tutorial\.)|:$|'''|"""`)
	// A token is what may be changed. Strings are matched so that their insides are not.
	pythonToken = regexp.MustCompile(`"[^"]*"|'[^']*'|#.*|\b\d+\b|\bawait |\basync |\byield from\b|[=!<>]=|\bis not\b|\bis\b| [<>] `)
	opposites   = map[string]string{
		"await ": "", "async ": "", "yield from": "yield", "==": "!=", "!=": "==",
		"<=": ">", ">=": "<", " < ": " >= ", " > ": " <= ", "is not": "is", "is": "is not",
	}
)

// OfPython returns the mutants of a Python program. It goes by lines, so it
// reaches a program that is handed in as a string too.
func OfPython(program string) (mutants []Mutant) {
	lines := strings.Split(program, "\n")
	add := func(i int, name string, with ...string) {
		changed := slices.Replace(slices.Clone(lines), i, i+len(with), with...)
		mutants = append(mutants, Mutant{Name: name, Line: i + 1, Source: strings.Join(changed, "\n")})
	}
	for i, line := range lines {
		code := strings.TrimSpace(line)
		if !compound.MatchString(line) {
			add(i, fmt.Sprintf("drop `%s`", code), indentOf(line)+"pass")
			if i+1 < len(lines) && !compound.MatchString(lines[i+1]) && indentOf(lines[i+1]) == indentOf(line) {
				add(i, fmt.Sprintf("swap `%s` and `%s`", code, strings.TrimSpace(lines[i+1])), lines[i+1], line)
			}
		}
		for _, at := range pythonToken.FindAllStringIndex(line, -1) {
			token := line[at[0]:at[1]]
			other, changes := opposites[token]
			if n, err := strconv.Atoi(token); err == nil {
				other, changes = strconv.Itoa(n+1), true
			}
			if changed := line[:at[0]] + other + line[at[1]:]; changes {
				add(i, fmt.Sprintf("`%s` for `%s`", strings.TrimSpace(changed), code), changed)
			}
		}
	}
	return mutants
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
