package board

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/phrase"
)

// A hand is what the page says of the exercise in hand. It has no names.
type hand struct {
	Key, Title, Summary string
	IsGuessed, IsSecret bool
	Guesses             []bar
	Causes              []bar
}

// A bar is an answer or a cause, and how many learners had it.
type bar struct {
	Letter    string
	Lines     []string
	Text      string
	Why       string
	Right     bool
	Count     int
	Rest      int // what the longest bar has more
	Remaining string
}

const (
	mostGuesses = 5
	mostCauses  = 4
)

func (r *room) hand(e report.Exercise, learners []*learner) *hand {
	h := &hand{Key: e.Key(), Title: phrase.Text(e.Title), Summary: r.tile(e, learners).Summary, IsGuessed: e.Kind != report.Code, IsSecret: r.isSecret(e)}
	var marks []*mark
	for _, l := range learners {
		if m := l.Marks[h.Key]; m != nil {
			marks = append(marks, m)
		}
	}
	switch {
	case h.IsSecret:
	case h.IsGuessed:
		h.Guesses = scaled(guessBars(e, marks))
		var right, all int
		for _, b := range h.Guesses {
			if all += b.Count; b.Right {
				right += b.Count
			}
		}
		h.Summary = rightAtFirst(right, all)
	default:
		h.Causes = scaled(causeBars(marks))
	}
	return h
}

// guessBars counts first guesses: after one, the learner has been told the answer.
func guessBars(e report.Exercise, marks []*mark) (bars []bar) {
	counted := map[string]bar{}
	for _, a := range e.Answers {
		if e.Kind == report.Question || a.Right {
			counted[a.Guess] = bar{Right: a.Right}
		}
	}
	for _, m := range marks {
		if guess := m.First.Guess; guess != "" {
			counted[guess] = bar{Count: counted[guess].Count + 1, Right: counted[guess].Right || m.First.Status == report.Passed}
		}
	}
	for _, guess := range slices.Sorted(maps.Keys(counted)) {
		b := counted[guess]
		if i := slices.IndexFunc(e.Answers, func(a report.Answer) bool { return a.Guess == guess }); i >= 0 {
			b.Text, b.Why = phrase.Text(e.Answers[i].Text), phrase.Text(e.Answers[i].Why)
		}
		if e.Kind == report.Question {
			b.Letter = guess
		} else {
			b.Lines = strings.Split(guess, "\n")
		}
		bars = append(bars, b)
	}
	// Only the commonest wrong answer is explained, which leaves room for large type.
	commonest := slices.SortedStableFunc(slices.Values(bars), func(a, b bar) int { return b.Count - a.Count })
	wrong := slices.IndexFunc(commonest, func(b bar) bool { return !b.Right && b.Count > 0 && b.Why != "" })
	for i := range bars {
		if wrong < 0 || bars[i].Why != commonest[wrong].Why {
			bars[i].Why = ""
		}
	}
	if e.Kind == report.Question {
		return bars
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return b.Count - a.Count })
	var kept []bar
	others := bar{Text: otherGuesses()}
	for i, b := range bars {
		if i < mostGuesses-1 || len(bars) <= mostGuesses || b.Right {
			kept = append(kept, b)
		} else {
			others.Count += b.Count
		}
	}
	if others.Count > 0 {
		kept = append(kept, others)
	}
	return kept
}

// causeBars counts each learner once for each cause that they have met.
func causeBars(marks []*mark) (bars []bar) {
	met, remaining := map[string]int{}, map[string]int{}
	for _, m := range marks {
		texts := map[string]bool{}
		for _, c := range m.Causes {
			texts[causeText(c)] = true
		}
		for text := range texts {
			met[text]++
		}
		if m.Struggling {
			remaining[causeText(m.Last.Cause)]++
		}
	}
	for text, count := range met {
		bars = append(bars, bar{Text: text, Count: count, Remaining: stillThere(remaining[text])})
	}
	slices.SortFunc(bars, func(a, b bar) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Text, b.Text)) })
	return bars[:min(len(bars), mostCauses)]
}

func scaled(bars []bar) []bar {
	longest := 1
	for _, b := range bars {
		longest = max(longest, b.Count)
	}
	for i := range bars {
		bars[i].Rest = longest - bars[i].Count
	}
	return bars
}
