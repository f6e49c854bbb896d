package cell

import (
	"errors"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A Command is a line of a cell that is not Go: a magic, or a line for the shell.
type Command struct {
	Name       string // "%who", "%%time", "%%", "!" or "!*"
	Args       string // the rest of the line
	Start, End int    // without the last newline
}

// gonbPrefix lets a command stand in a file that other tools read as Go.
const gonbPrefix = "//gonb:"

var commandStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + gonbPrefix + `)?(?:(!\*?)(?:[^=]|$)|(%%\S*|%\pL\S*|%$))`)
})

// Commands returns the commands of source, and source with them blanked. A command
// has a line to itself, where a top-level statement could begin.
//
// A last line such as !done could also be Go. isGo is asked about each that begins
// with !, and is given the code before it and all that follows.
func Commands(source string, isGo func(before, rest string) bool) (commands []Command, code string) {
	if !strings.ContainsAny(source, "%!") {
		return nil, source
	}
	text := []byte(source)
	for from := 0; ; {
		c, found := nextCommand(source, text, from)
		if !found || c.Name == "!" && source[c.Start] == '!' && isGo(string(text[:c.Start]), source[c.Start:]) {
			return commands, string(text)
		}
		blank(text[c.Start:c.End])
		commands, from = append(commands, c), c.End
	}
}

// nextCommand scans no further than the command, whose own text may open a comment or a string.
func nextCommand(source string, text []byte, from int) (Command, bool) {
	depth, between := 0, true
	for t := range tokensOf(source[from:], text[from:]) {
		if start := from + t.Start; depth == 0 && between && strings.ContainsRune("%!/", rune(source[min(start, len(source)-1)])) {
			before := strings.TrimRight(source[:start], " \t")
			if c, ok := commandAt(source, start); ok && (before == "" || strings.HasSuffix(before, "\n")) {
				return c, true
			}
		}
		if t.Kind != token.COMMENT {
			depth, between = max(0, depth+t.Nesting()), t.Kind == token.SEMICOLON
		}
	}
	return Command{}, false
}

func commandAt(source string, start int) (Command, bool) {
	line, _, _ := strings.Cut(source[start:], "\n")
	match := commandStart().FindStringSubmatchIndex(line)
	if match == nil {
		return Command{}, false
	}
	from, to, end := start+max(match[2], match[4]), start+max(match[3], match[5]), start+len(line)
	for source[from] == '!' && source[end-1] == '\\' && end < len(source) {
		line, _, _ = strings.Cut(source[end+1:], "\n")
		end += 1 + len(line)
	}
	return Command{source[from:to], strings.TrimSpace(source[to:end]), start, end}, true
}

// blank keeps the offsets and the lines of text, and nothing else.
func blank(text []byte) {
	for i := range text {
		if text[i] != '\n' {
			text[i] = ' '
		}
	}
}

// Blank returns source with spaces from start to end, so that what is left keeps its place.
func Blank(source string, start, end int) string {
	text := []byte(source)
	blank(text[start:end])
	return string(text)
}

// Verbatim splits a cell that holds a file or a script, and no Go, at the end of its first line.
func Verbatim(source string) (c Command, body string, ok bool) {
	start := len(source) - len(strings.TrimLeft(source, "\uFEFF \t\r\n"))
	if !strings.HasPrefix(source[start:], "%%") {
		return Command{}, "", false
	}
	if c, ok = commandAt(source, start); !ok || !slices.Contains([]string{"%%writefile", "%%script", "%%bash", "%%sh"}, c.Name) {
		return Command{}, "", false
	}
	return c, strings.ReplaceAll(source[min(c.End+1, len(source)):], "\r\n", "\n"), true
}

// Words splits the arguments at spaces, except between quotes. A backslash is
// itself, as in a Windows path, unless a double quote follows it between double quotes.
func (c Command) Words() (words []string, err error) {
	var word []rune
	var quote rune
	for _, r := range c.Args + " " {
		switch {
		case r == '"' && quote == r && len(word) > 0 && word[len(word)-1] == '\\':
			word[len(word)-1] = r
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\'' && word == nil):
			quote, word = r, append([]rune{}, word...)
		case quote != 0 || !unicode.IsSpace(r):
			word = append(word, r)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	return words, nil
}

var negatedCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^![!\s(]*[\pL_][\pL_\d.]*[(\[]`) })

// LooksLikeGo is an isGo for [Commands] that needs no types. It knows a negated call or index, which no shell would take.
func LooksLikeGo(_, rest string) bool { return negatedCall().MatchString(rest) }
