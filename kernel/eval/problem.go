package eval

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A problem is a compile error, or a warning.
type problem struct {
	origin  *origin
	offset  int
	message string
}

func (p problem) headline() string {
	position, column := p.origin.locate(p.offset)
	return fmt.Sprintf("%v:%d: %s", position, column+1, p.message)
}

// lines returns the message, the source line, and a caret under the place.
func (p problem) lines() []string {
	const context = 100
	position, column := p.origin.locate(p.offset)
	before, after := []rune(strings.TrimLeft(position.Source[:column], " \t")), []rune(position.Source[column:])
	if len(before) > context {
		before = append([]rune("..."), before[len(before)-context:]...)
	}
	if len(after) > context {
		after = append(after[:context], []rune("...")...)
	}
	var padding strings.Builder
	for _, r := range before {
		switch {
		case r == '\t':
			padding.WriteRune(r)
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) || r >= 0x1F300 && r <= 0x1FAFF:
			padding.WriteString("  ")
		case !unicode.Is(unicode.Mn, r):
			padding.WriteByte(' ')
		}
	}
	return append(strings.Split(p.headline(), "\n"), "    "+string(before)+string(after), "    "+padding.String()+"^")
}

// missing returns the name that p finds undefined, which go/types gives only in its words.
func (p problem) missing() string {
	found := regexp.MustCompile(`^undefined: (\S+)|undefined \(type \*?([^\s\[]+).* has no field or method ([^\s,)]+)`).FindStringSubmatch(p.message)
	switch {
	case found == nil:
		return ""
	case found[1] != "":
		return found[1]
	}
	return found[2] + "." + found[3]
}

func compileFailure(problems []problem) *Failure {
	const most = 50
	slices.SortStableFunc(problems, func(a, b problem) int { return cmp.Compare(a.offset, b.offset) })
	problems = slices.Compact(problems)
	message, _, _ := strings.Cut(problems[0].headline(), "\n")
	failure := &Failure{Name: "compile error", Message: message}
	for _, p := range problems[:min(most, len(problems))] {
		failure.Traceback = append(failure.Traceback, p.lines()...)
		if name := p.missing(); name != "" && !slices.Contains(failure.Missing, name) {
			failure.Missing = append(failure.Missing, name)
		}
	}
	if len(problems) > most {
		failure.Traceback = append(failure.Traceback, fmt.Sprintf("and %d more errors", len(problems)-most))
	}
	return failure
}

func plainFailure(name, report string) *Failure {
	lines := strings.Split(name+": "+report, "\n")
	return &Failure{Name: name, Message: strings.TrimPrefix(lines[0], name+": "), Traceback: lines}
}
