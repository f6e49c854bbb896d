package tutorial

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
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
		v = failed("%s is not a choice. Give one letter, from a to %c.", quoted(choice), choiceLetters[len(e.Choices)-1])
	case e.Choices[i].Right:
		v = passed("Yes, it is %s. %s", letter, e.Choices[i].Text)
		v.explain(e.Choices[i].Why, e.Explanation)
		return v
	default:
		v = failed("It is not %s. %s", letter, e.Choices[i].Why)
	}
	rows := make([]tableRow, len(e.Choices))
	for i, c := range e.Choices {
		rows[i] = tableRow{cells: []string{"`" + choiceLetters[i:i+1] + "`", c.Text}, marked: choiceLetters[i:i+1] == letter}
	}
	v.table(nil, rows)
	return v
}

var wordsOfChoice = regexp.MustCompile(`[\pL\pM\pN]+`)

// readChoice returns the letter in "(B)", "'b'" or "option b", or that of a choice
// whose text was copied. Anything else comes back as its bare words.
func readChoice(typed string, choices []Choice) string {
	words := func(text string) string {
		return strings.Join(wordsOfChoice.FindAllString(strings.ToLower(norm.NFKC.String(text)), -1), " ")
	}
	bare := words(typed)
	for i, choice := range choices {
		letter, text := choiceLetters[i:i+1], words(choice.Text)
		if len(bare) > 1 && slices.Contains([]string{text, letter + " " + text, "option " + letter, "choice " + letter, "answer " + letter}, bare) {
			return letter
		}
	}
	return bare
}
