package tutorial

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/phrase"
)

const choiceLetters = "abcdefghijklmnopqrstuvwxyz"

// Answer takes the letter of a choice, and says why it is right or wrong. With
// an empty choice it lists the choices.
func Answer(id, choice string) {
	theWorkbook().judge(id, byAnswer, nil, func(e Exercise) verdict { return judgeChoice(e, choice) })
}

func judgeChoice(e Exercise, choice string) verdict {
	letter := readChoice(choice, e.Choices)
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

// These list words that learners type around an answer. A translation lists its own, as many as it has.
const (
	beforeLetter = "option, choice, answer"
	beforeLine   = "first, and, then, next, finally, last"
)

// wordsOf returns the items of a list, in English and in the reader's language.
func wordsOf(list string) []string { return strings.Split(list+", "+phrase.Text(list), ", ") }

// readChoice returns the letter in "(B)", "'b'" or "option b", or that of the one
// choice whose text, or first words, were copied. Anything else comes back as its
// bare words.
func readChoice(typed string, choices []Choice) string {
	bare := bareWords(typed)
	if len(bare) <= 1 {
		return bare
	}
	var begun []string
	for i, choice := range choices {
		letter, text := choiceLetters[i:i+1], bareWords(choice.Text)
		if bare == text || bare == letter+" "+text || slices.ContainsFunc(wordsOf(beforeLetter), func(word string) bool { return bare == word+" "+letter }) {
			return letter
		}
		if strings.HasPrefix(text, bare+" ") || strings.HasPrefix(letter+" "+text, bare+" ") {
			begun = append(begun, letter)
		}
	}
	if len(begun) == 1 {
		return begun[0]
	}
	return bare
}
