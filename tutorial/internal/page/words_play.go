package page

import (
	"path"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// A playLabelSet is the words around a game.
type playLabelSet struct {
	Title     string `json:"title"`
	Undo      string `json:"undo"`
	Restart   string `json:"restart"`
	Moves     string `json:"moves"`
	Shared    string `json:"shared"`
	Output    string `json:"output"`
	None      string `json:"none"`
	Beyond    string `json:"beyond"`
	Untrusted string `json:"-"`
}

func playLabelsFor(goroutines bool) playLabelSet {
	l := playLabelSet{
		Title: phrase.Text("You choose which call ends next."), Undo: phrase.Text("‹ Undo"), Restart: phrase.Text("Start again"), Moves: phrase.Text("Your moves:"),
		Beyond:    phrase.Text("The game has too many positions for one page. To go on from here, run this line:"),
		Untrusted: phrase.Text("Run this cell to play by clicking."),
	}
	picture := labelsFor(goroutines)
	l.Shared, l.Output, l.None = picture.Shared, picture.Output, picture.None
	if goroutines {
		l.Title = phrase.Text("You choose who runs next.")
	}
	return l
}

func playHeading(goroutines bool, made []string) string {
	l := playLabelsFor(goroutines)
	if len(made) == 0 {
		return l.Title
	}
	return l.Moves + " " + strings.Join(made, ", ")
}

func sayStands(a story.Actor) string {
	if a.At.Line == 0 {
		return phrase.Say("%s %s", a.Name, a.Status)
	}
	return strings.TrimSpace(phrase.Say("%s %s, at %s:%d  %s", a.Name, a.Status, path.Base(a.At.File), a.At.Line, a.At.Source))
}

func sayMoreCards(n int) string {
	if n == 0 {
		return ""
	}
	return phrase.Say("and %s more, with no move to make", phrase.Number(n))
}

func sayHowToMove(call string) string {
	return phrase.Say("To move, add its number to the moves, as in %s. To undo, delete the last.", call)
}
