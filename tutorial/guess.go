package tutorial

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/loopbook/loopbook/internal/catalogue"
)

// readGuess splits a guess, as people type it, into lines. It goes by the lines
// that were printed, because they may hold spaces and punctuation themselves.
// Any other punctuation only separates. Words that belong to no printed line are
// kept, and the first of them is returned as unknown.
func readGuess(guess string, printed []string) (lines []string, unknown string) {
	patterns, text := patternsOf(printed), withoutNumbering(norm.NFKC.String(guess))
	if lines, unknown = patterns.read(text); unknown != "" {
		// People type "put 1" for "put1".
		if joined, stillUnknown := patterns.read(spaceBeforeNumber.ReplaceAllString(text, "$1$2")); stillUnknown == "" {
			return joined, ""
		}
	}
	return lines, unknown
}

func (patterns linePatterns) read(text string) (lines []string, unknown string) {
	for rest := text; rest != ""; {
		if known, length := patterns.linesAt(rest); length > 0 {
			lines, rest = append(lines, known...), rest[length:]
			continue
		}
		token := nextToken.FindStringSubmatch(rest)
		rest = rest[len(token[0]):]
		if word := strings.TrimSpace(token[1]); word != "" && !isFiller(word, len(lines)+1) {
			lines = append(lines, strings.ToLower(word))
			if unknown == "" {
				unknown = word
			}
		}
	}
	return lines, unknown
}

var (
	// A sign, a decimal point and an arrow that points back would change the
	// meaning of a guess, so they are words and not separators.
	nextToken = regexp.MustCompile(`^(?s:( -\d+|\d+\.\d+|<-|←|[\pL\pM\pN]+)|\\n|.)`)
	// midWord and midNumber match if a text cannot be cut after its first character.
	midWord    = regexp.MustCompile(`^[\pL\pM\pN]{2}`)
	midNumber  = regexp.MustCompile(`^\d\.\d`)
	listNumber = regexp.MustCompile(`(?:^|[\s,;])\(?(\d+)[.):]\s+`)
	ordinal    = regexp.MustCompile(`^(\d+)(?:st|nd|rd|th)?$`)

	spaceBeforeNumber = regexp.MustCompile(`(\pL) +(\d)`)
)

// isFiller reports whether word only leads up to the line with that number.
func isFiller(word string, number int) bool {
	word = strings.ToLower(word)
	for l := range catalogue.All {
		if slices.Contains(strings.Fields(bareWords(l.Text(beforeLine))), word) {
			return true
		}
	}
	match := ordinal.FindStringSubmatch(word)
	return match != nil && match[1] == strconv.Itoa(number)
}

// withoutNumbering removes "1. ", "2. " and so on, which a program that prints
// numbers would take for its own. What it returns begins with a space.
func withoutNumbering(guess string) string {
	numbers, items := listNumber.FindAllStringSubmatch(guess, -1), listNumber.Split(guess, -1)
	numbered := len(numbers) > 1
	for i, number := range numbers {
		numbered = numbered && number[1] == strconv.Itoa(i+1) && strings.TrimSpace(items[i+1]) != ""
	}
	if numbered {
		guess = strings.Join(items, " ")
	}
	return " " + guess
}

// A linePattern matches one printed line at the start of a text, whatever its
// case and spacing, and with or without its closing punctuation.
type linePattern struct {
	line string
	*regexp.Regexp
}

type linePatterns []linePattern

func patternsOf(printed []string) (patterns linePatterns) {
	for _, line := range printed {
		text := strings.ToValidUTF8(norm.NFKC.String(line), "")
		words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;→", r) })
		if len(words) == 0 {
			continue
		}
		for i, word := range words {
			words[i] = regexp.QuoteMeta(word)
			if bare := strings.TrimRight(word, ".!?:"); bare != "" && bare != word {
				words[i] = regexp.QuoteMeta(bare) + "(?:" + regexp.QuoteMeta(word[len(bare):]) + ")?"
			}
		}
		patterns = append(patterns, linePattern{line, regexp.MustCompile(`^(?i)\s*` + strings.Join(words, `[\s,;→]+`))})
	}
	return patterns
}

// linesAt returns the printed line that text begins with, or the several that
// are run together in its first word, as in "ACB", and the bytes that they take.
func (patterns linePatterns) linesAt(text string) (lines []string, length int) {
	for {
		line, n := patterns.longestAt(text[length:])
		if n == 0 {
			return nil, 0
		}
		lines, length = append(lines, line), length+n
		_, lastRune := utf8.DecodeLastRuneInString(text[:length])
		switch seam := text[length-lastRune:]; {
		case midNumber.MatchString(seam):
			return nil, 0
		case !midWord.MatchString(seam):
			return lines, length
		}
	}
}

// longestAt prefers, of lines that differ only in case, the one that was typed.
func (patterns linePatterns) longestAt(text string) (line string, length int) {
	for _, p := range patterns {
		match := p.FindString(text)
		if len(match) > length || match != "" && len(match) == length && strings.TrimSpace(match) == p.line {
			line, length = p.line, len(match)
		}
	}
	return line, length
}
