package tutorial

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/catalogue"
	"github.com/loopbook/loopbook/internal/phrase"
)

const choiceLetters = "abcdefghijklmnopqrstuvwxyz"

// Answer takes the letter of a choice, and says why it is right or wrong. With
// an empty choice it lists the choices.
func Answer(id, choice string) {
	theWorkbook().judge(id, byAnswer, nil, func(e Exercise) verdict {
		english, _ := Lookup(id)
		return judgeChoice(e, choice, readChoice(choice, english.Choices))
	})
}

func judgeChoice(e Exercise, choice, letter string) verdict {
	i := strings.Index(choiceLetters[:len(e.Choices)], letter)
	var v verdict
	switch {
	case letter == "":
		v = undone("Put a letter between the quotes, and run the cell again.")
	case len(letter) > 1 || i < 0:
		v = failed("%s is not a choice. Give one letter, from a to %c.", quoted(choice), choiceLetters[len(e.Choices)-1]).because(report.Slip)
	case e.Choices[i].Right:
		v = passed("It is %s. %s", letter, e.Choices[i].Text)
		v.guess = letter
		v.explain(e.Choices[i].Why, e.Explanation)
		return v
	default:
		v = failed("It is not %s. %s", letter, e.Choices[i].Why)
		v.guess = letter
	}
	rows := make([]tableRow, len(e.Choices))
	for i, c := range e.Choices {
		rows[i] = tableRow{cells: []string{"`" + choiceLetters[i:i+1] + "`", c.Text}, marked: choiceLetters[i:i+1] == letter}
	}
	v.table(nil, rows)
	return v
}

var wordPattern = regexp.MustCompile(`[\pL\pM\pN]+`)

// bareWords returns text in lower case, with one space in place of whatever parts its words.
func bareWords(text string) string {
	return strings.Join(wordPattern.FindAllString(strings.ToLower(norm.NFKC.String(text)), -1), " ")
}

// These list words that learners type around an answer. A translation lists its own, as many as it has,
// and those of every language are understood: no verdict depends on the reader's.
const (
	beforeLetter = "option, choice, answer"
	beforeLine   = "first, and, then, next, finally, last"
)

// unaccented returns bare words as they are typed on a keyboard with no accents.
func unaccented(bare string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		} else if r == 'đ' { // its stroke is no mark
			return 'd'
		}
		return r
	}, norm.NFD.String(bare))
}

// readChoice returns the letter in "(B)", "'b'" or "option b", or that of the one
// choice whose text, or first words, were copied. Anything else comes back as its
// bare words.
func readChoice(typed string, choices []Choice) string {
	bare := bareWords(typed)
	if len(bare) <= 1 {
		return bare
	}
	for _, spelt := range []func(string) string{bareWords, func(text string) string { return unaccented(bareWords(text)) }} {
		for l := range catalogue.All {
			if letters := choicesLike(bare, choices, l, spelt); len(letters) == 1 {
				return letters[0]
			} else if len(letters) > 1 {
				return bare
			}
		}
	}
	return bare
}

// choicesLike returns the letter of the choice that bare names in l, or those of all that begin with it.
func choicesLike(bare string, choices []Choice, l phrase.Language, spelt func(string) string) (letters []string) {
	leads := strings.Split(l.Text(beforeLetter), ", ")
	for i, choice := range choices {
		letter, text := choiceLetters[i:i+1], spelt(l.Text(choice.Text))
		if bare == text || bare == letter+" "+text || slices.ContainsFunc(leads, func(lead string) bool { return bare == spelt(lead)+" "+letter }) {
			return []string{letter}
		}
		if strings.HasPrefix(text, bare+" ") || strings.HasPrefix(letter+" "+text, bare+" ") {
			letters = append(letters, letter)
		}
	}
	return letters
}
