package search

// A finding in a beginner's words. Each message is one format string, given to Say.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/internal/trace"
)

// words tells findings in one language.
type words struct{ phrase.Language }

const (
	mostListed = 6
	lineWidth  = 100
)

// An Account is a finding in words.
type Account struct {
	Headline string
	Facts    []Fact
	Why      string   // what it means, and what to look for
	How      []string // where its schedule departs from the usual one
}

// A Fact is what one goroutine does, with the line at which it does so.
type Fact struct{ Text, Line string }

// Describe words a finding for an error, and so in English, with the headline on the first line.
func Describe(f *sim.Finding) string {
	return phrase.Keep(func(l phrase.Language) string { return words{l}.explain(f).String() })
}

func (a Account) String() string {
	lines := []string{a.Headline}
	for _, fact := range a.Facts {
		if lines = append(lines, "  "+fact.Text); fact.Line != "" {
			lines = append(lines, "      "+fact.Line)
		}
	}
	return strings.TrimSpace(strings.Join(append(lines, strings.Join(append(a.How, a.Why), " ")), "\n"))
}

// Explain words a finding in the reader's language.
func Explain(f *sim.Finding) Account { return words{phrase.Current()}.explain(f) }

func (w words) explain(f *sim.Finding) (a Account) {
	switch f.Kind {
	case sim.Race:
		a = w.explainRace(f)
	case sim.Panic:
		a = w.explainCrash(f)
	default:
		a = w.explainStuck(f)
	}
	a.How = w.sayHow(f)
	return a
}

func tidy(text string) string {
	return phrase.Clip(strings.TrimSpace(phrase.OneLine(text)), lineWidth)
}

func lineOf(at host.Position) string {
	if at.Line == 0 {
		return ""
	}
	return strings.TrimSpace(at.String() + "  " + tidy(at.Source))
}

func (w words) name(g trace.TaskRef) string {
	switch {
	case g.ID == sim.MainID:
		return "main"
	case g.Name == "":
		return w.Say("goroutine %d", g.ID)
	}
	return w.Say("goroutine %d (%s)", g.ID, tidy(g.Name))
}

// introduce also says where a goroutine comes from.
func (w words) introduce(g sim.Who) string {
	if g.ID == sim.MainID || g.Spawned.Line == 0 {
		return w.name(g.TaskRef)
	}
	return w.Say("%s, started at %s,", w.name(g.TaskRef), g.Spawned)
}

func (w words) explainRace(f *sim.Finding) Account {
	a := Account{
		Headline: w.Say("Data race: two goroutines use the same memory, and nothing makes one wait for the other."),
		Why:      w.Say("They could do this at the same moment, so an update may be lost or half seen. Guard both with one mutex, or pass the value on a channel. A sleep orders nothing."),
	}
	what := tidy(f.Race[0].What)
	if what != "" {
		a.Headline = w.Say("Data race on %s: two goroutines use it, and nothing makes one wait for the other.", what)
	}
	for _, racer := range f.Race {
		a.Facts = append(a.Facts, Fact{w.sayAccess(racer), lineOf(racer.Pos)})
		switch racer.Verb {
		case sim.Closes:
			a.Why = w.Say("A send on a closed channel panics. Close a channel only once every sender is known to have finished.")
		case sim.AddsTo:
			a.Why = w.Say("Wait may return before that Add has counted. Call Add before the go statement, not inside the goroutine.")
		case sim.Locks:
			a.Why = w.Say("A mutex must not be copied or overwritten while it is in use. Pass a pointer, and give methods a pointer receiver.")
		case sim.Calls:
			a.Why = w.Say("A value of this type is not safe to share. Guard each use with one mutex, or give each goroutine its own.")
		default:
		}
	}
	return a
}

func (w words) sayAccess(r sim.Racer) string {
	who := w.introduce(r.Who)
	switch {
	case r.Verb == sim.Sends:
		return w.Say("%s sends on it.", who)
	case r.Verb == sim.Closes:
		return w.Say("%s closes it.", who)
	case r.Verb == sim.Locks:
		return w.Say("%s locks it.", who)
	case r.Verb == sim.AddsTo:
		return w.Say("%s calls Add.", who)
	case r.Verb == sim.WaitsFor:
		return w.Say("%s calls Wait.", who)
	case r.Atomic && r.Writes:
		return w.Say("%s writes it atomically.", who)
	case r.Atomic:
		return w.Say("%s reads it atomically.", who)
	case r.Writes:
		return w.Say("%s writes it.", who)
	}
	return w.Say("%s reads it.", who)
}

func (w words) explainCrash(f *sim.Finding) Account {
	message, _, _ := strings.Cut(f.Crash.Message, "\n")
	return Account{
		Headline: w.Say("The program crashes: %s", phrase.Clip(phrase.OneLine(message), 3*lineWidth)),
		Facts:    []Fact{{w.Say("%s ends the program here.", w.introduce(f.Culprit)), lineOf(f.Culprit.Pos)}},
	}
}

func (w words) explainStuck(f *sim.Finding) (a Account) {
	switch {
	case f.Kind == sim.Deadlock && f.Endless:
		a.Headline = w.Say("Deadlock: main never ends. What still runs only goes round in circles.")
	case f.Kind == sim.Deadlock:
		a.Headline = w.Say("Deadlock: every goroutine waits, and nothing is left to wake one.")
	case len(f.Stuck) == 1:
		a.Headline = w.Say("Leak: main has returned, and one goroutine can never end.")
	default:
		a.Headline = w.Say("Leak: main has returned, and %s goroutines can never end.", w.Number(len(f.Stuck)))
	}
	if a.Why = w.sayCycle(f.Stuck); a.Why == "" && f.Kind == sim.Leak {
		a.Why = w.Say("In a program that runs on, such as a server, such goroutines pile up. Give each a way out: a close, a buffer, or a context to select on.")
	}
	// Those that wait at one line are told of once, after the first two.
	type place struct {
		at   host.Position
		kind trace.WaitKind
	}
	seen, left := map[place]int{}, 0
	for _, s := range f.Stuck {
		at := place{s.Pos, s.Wait.Kind}
		if seen[at]++; len(a.Facts) == mostListed || len(f.Stuck) > mostListed && seen[at] > 2 {
			left++
		} else {
			a.Facts = append(a.Facts, Fact{w.sayWait(s), lineOf(s.Pos)})
		}
	}
	if left > 0 {
		a.Facts = append(a.Facts, Fact{Text: w.Say("Goroutines that are not listed: %s.", w.Number(left))})
	}
	return a
}

func (w words) sayWait(s sim.Stuck) string {
	who, o := w.introduce(s.Who), s.Wait.Object
	named := func(unnamed string) string { return cmp.Or(tidy(o.Name), unnamed) }
	switch kind := s.Wait.Kind; {
	case (kind == trace.ForValue || kind == trace.ForRoom) && o.ID == 0:
		return w.Say("%s waits on a nil channel, which is never ready.", who)
	case kind == trace.ForValue:
		return w.Say("%s waits to receive from %s, but nobody will send or close it.", who, named(w.Say("a channel")))
	case kind == trace.ForRoom && o.Capacity > 0:
		return w.Say("%s waits to send on %s, which is full, but nobody will receive.", who, named(w.Say("a channel")))
	case kind == trace.ForRoom:
		return w.Say("%s waits to send on %s, but nobody will receive.", who, named(w.Say("a channel")))
	case kind == trace.ForSelect && len(s.Wait.Cases) == 0:
		return w.Say("%s waits in a select that has no cases.", who)
	case kind == trace.ForSelect:
		return w.Say("%s waits in a select, and none of its cases will be ready.", who)
	case kind == trace.ForJoin:
		return w.Say("%s waits for %s, whose count stays at %d.", who, named(w.Say("a WaitGroup")), o.Unfinished)
	case kind == trace.ForCondition:
		return w.Say("%s waits on %s, but nobody will signal it.", who, named(w.Say("a sync.Cond")))
	case kind == trace.ForLock || kind == trace.ForReadLock:
		return w.sayLockWait(s, who, named(w.Say("a lock")))
	}
	return w.Say("%s goes round a loop for ever.", who)
}

func (w words) sayLockWait(s sim.Stuck, who, lock string) string {
	holders := s.Wait.Object.Holders
	switch {
	case len(holders) == 0:
		return w.Say("%s waits for %s, which was already locked when it was copied, or when the run began.", who, lock)
	case s.Wait.Object.Kind == trace.Once:
		return w.Say("%s waits in Once.Do for the call that %s is still making.", who, w.name(holders[0]))
	case s.Wait.Kind == trace.ForReadLock && s.Wait.Object.Level > 0:
		return w.Say("%s waits to read-lock %s: a writer is waiting, and that keeps new readers out.", who, lock)
	case slices.ContainsFunc(holders, func(g trace.TaskRef) bool { return g.ID == s.ID }):
		return w.Say("%s waits for %s, which it holds itself.", who, lock)
	case holders[0].Finished:
		return w.Say("%s waits for %s, which %s never unlocked.", who, lock, w.name(holders[0]))
	}
	return w.Say("%s waits for %s, which %s holds.", who, lock, w.name(holders[0]))
}

// sayCycle finds two or more goroutines of which each waits for a lock that the next holds.
func (w words) sayCycle(stuck []sim.Stuck) string {
	next := map[int]trace.TaskRef{}
	for _, s := range stuck {
		if holders := s.Wait.Object.Holders; s.Wait.Kind == trace.ForLock && len(holders) > 0 && holders[0].ID != s.ID {
			next[s.ID] = holders[0]
		}
	}
	for _, s := range stuck {
		names := []string{w.name(s.TaskRef)}
		for g, waits := next[s.ID]; waits && len(names) <= mostListed; g, waits = next[g.ID] {
			if names = append(names, w.name(g)); g.ID == s.ID {
				return w.Say("In this cycle each waits for a lock that the next holds: %s. Take the locks in the same order everywhere.", strings.Join(names, " → "))
			}
		}
	}
	return ""
}

func (w words) sayHow(f *sim.Finding) (sentences []string) {
	for _, d := range f.Departures[:min(len(f.Departures), mostListed)] {
		sentences = append(sentences, w.sayDeparture(d))
	}
	if len(f.Departures) > mostListed {
		sentences = append(sentences, w.Say("More switches follow."))
	}
	if f.Stalled > 0 {
		sentences = append(sentences, w.Say("It needs a goroutine to be held up for %s, as a slow call or a busy machine can do.", phrase.Duration(f.Stalled)))
	} else if f.Schedule.Lingers {
		sentences = append(sentences, w.Say("It happens in the moment before main returns."))
	}
	if len(f.Departures) > 0 {
		sentences = slices.Insert(sentences, 0, w.Say("Here is how it comes about."))
	}
	return sentences
}

func (w words) sayDeparture(d sim.Departure) string {
	who, at := w.name(d.Usual.TaskRef), d.Usual.Pos
	switch {
	case d.Choice == sim.WhichCase:
		return w.Say("The select at %s has several ready cases, and takes case %d.", at, d.Value)
	case d.Choice == sim.WhichKey:
		return w.Say("The range at %s meets the map's keys out of sorted order.", at)
	case d.Choice == sim.WhichTimer:
		return w.Say("Two timers are due together, and the one that was set later fires first.")
	case d.Choice == sim.WhichItem:
		return w.Say("The pool at %s has dropped what it held.", at)
	case d.Choice != "":
		return w.Say("The random number at %s is %d.", at, d.Value)
	case d.Next.ID == sim.ClockID:
		return w.Say("A timer fires before %s goes on.", who)
	case d.Usual.ID == sim.ClockID:
		return w.Say("The scheduler runs %s before a timer that is due.", w.name(d.Next))
	case d.Interrupts && d.Op == sim.Exit && d.Usual.ID == sim.MainID && at.Line == 0:
		return w.Say("Just before main returns, %s runs.", w.name(d.Next))
	case d.Interrupts && at.Line != 0:
		return w.Say("At %s, %s is interrupted and %s runs.", at, who, w.name(d.Next))
	}
	return w.Say("The scheduler runs %s before %s.", w.name(d.Next), who)
}
