package board

import (
	"cmp"
	"embed"
	"html/template"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/phrase"
)

//go:embed page.html page.css page.js
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"prose": prose}).ParseFS(files, "page.html"))
})

func render(name string, data any) template.HTML {
	var text strings.Builder
	if err := templates().ExecuteTemplate(&text, name, data); err != nil {
		panic(err) // the templates and their data are ours
	}
	return template.HTML(text.String())
}

// prose escapes text in which backquotes mark code.
func prose(text string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(text), "`")
	for i := 1; i < len(parts); i += 2 {
		if i+1 < len(parts) {
			parts[i] = "<code>" + parts[i] + "</code>"
		} else {
			parts[i] = "`" + parts[i] // nothing closes it
		}
	}
	return template.HTML(strings.Join(parts, ""))
}

// A view is what one browser may see, and has asked for.
type view struct {
	Instructor bool
	Named      bool
	All        bool // every notebook, not only that of the exercise in hand
}

type document struct {
	Labels labelSet
	Body   template.HTML
}

// frames lets all the browsers with one view share the work of drawing it.
type frames struct {
	mu     sync.Mutex
	byView map[view]frame
}

type frame struct {
	body    template.HTML
	changes int64
	drawn   time.Time
}

// frame returns the page's body as it is now.
func (b *Board) frame(v view) template.HTML {
	b.frames.mu.Lock()
	defer b.frames.mu.Unlock()
	f, now := b.frames.byView[v], b.now()
	var p *page
	b.read(func(r *room) {
		// Learners fall silent with no change to the room. And hundreds of them may have the
		// page open, each asking ten times a second, which must not mean a drawing each.
		if age := now.Sub(f.drawn); age >= time.Second || f.changes != b.changes && (v.Instructor || age >= frameInterval) {
			f, p = frame{changes: b.changes, drawn: now}, new(r.page(v, now))
		}
	})
	if p == nil {
		return f.body
	}
	p.Command, p.IsLocal = b.joinParts(), b.IsLocal()
	f.body = render("body", p)
	if b.frames.byView == nil {
		b.frames.byView = map[view]frame{}
	}
	b.frames.byView[v] = f
	return f.body
}

// A page is all that the body shows. It shares nothing that the room may change.
type page struct {
	view
	Labels    labelSet
	Command   []string // in parts that a line must not break
	IsLocal   bool
	Headcount string
	Unhide    string
	Following bool // the presenter has chosen no exercise

	Notebooks []tab
	Tiles     []tile
	Grid      grid
	Hand      *hand
	Help      []plea
	MoreHelp  string
}

// A tab leads to a notebook's first exercise.
type tab struct {
	Key, Name string
	InHand    bool
}

// A tile sums up one exercise.
type tile struct {
	Key, Title, Summary string
	Number              int
	InHand              bool
	Passed, Failing     int // learners
	Guessed             int // in their place, until the guesses are revealed
	Rest                int
}

// A plea is a learner who needs help.
type plea struct {
	Name, Time, Title, Cause, Help string
	Long                           bool
}

func (r *room) page(v view, now time.Time) page {
	names, exercises := r.labels(), r.exercises()
	learners := slices.DeleteFunc(r.byName(names), func(l *learner) bool { return l.Hidden })
	present := slices.DeleteFunc(slices.Clone(learners), func(l *learner) bool { return l.isAway(now) })
	p := page{view: v, Labels: labels(), Headcount: headcount(len(present), len(learners)-len(present)), Following: true}
	if hidden := len(r.Learners) - len(learners); hidden > 0 {
		p.Unhide = unhide(hidden)
	}
	var shown []report.Exercise
	var inHand report.Exercise
	if len(exercises) > 0 {
		inHand = r.inHand(exercises, present, learners)
		p.Hand, p.Following = r.hand(inHand, learners), inHand.Key() != r.Chosen
	}
	for i, e := range exercises {
		here := e.Notebook == inHand.Notebook
		if i == 0 || e.Notebook != exercises[i-1].Notebook {
			p.Notebooks = append(p.Notebooks, tab{e.Key(), cmp.Or(e.Notebook, p.Labels.NoNotebook), here})
		}
		if here {
			t := r.tile(e, learners)
			t.Number, t.InHand = len(p.Tiles)+1, e.Key() == inHand.Key()
			p.Tiles = append(p.Tiles, t)
		}
		if here || v.All {
			shown = append(shown, e)
		}
	}
	if v.Named {
		p.Grid = r.grid(shown, inHand.Key(), learners, names, now)
		if p.Hand != nil && r.isPolled(inHand) {
			present = slices.DeleteFunc(present, func(l *learner) bool { return l.Current == r.Chosen && l.Marks[l.Current].Last.Guess != "" })
		}
		p.Help, p.MoreHelp = pleas(exercises, present, names)
	}
	return p
}

func (r *room) byName(names map[*learner]string) []*learner {
	order := collate.New(language.Und, collate.Numeric)
	return slices.SortedStableFunc(slices.Values(r.Learners), func(a, b *learner) int { return order.CompareString(names[a], names[b]) })
}

// inHand is the presenter's choice, or else the exercise at which most learners last worked.
func (r *room) inHand(exercises []report.Exercise, present, all []*learner) report.Exercise {
	if i := slices.IndexFunc(exercises, func(e report.Exercise) bool { return e.Key() == r.Chosen }); i >= 0 {
		return exercises[i]
	}
	if len(present) == 0 {
		present = all
	}
	count, latest := map[string]int{}, map[string]time.Time{}
	for _, l := range present {
		count[l.Current]++
		if l.Active.After(latest[l.Current]) {
			latest[l.Current] = l.Active
		}
	}
	return slices.MaxFunc(exercises, func(a, b report.Exercise) int {
		return cmp.Or(count[a.Key()]-count[b.Key()], latest[a.Key()].Compare(latest[b.Key()]))
	})
}

// isSecret reports whether e's guesses are yet to be revealed.
func (r *room) isSecret(e report.Exercise) bool { return e.Kind != report.Code && !r.Revealed[e.Key()] }

// isPolled reports whether the presenter is taking guesses at e, so that not even who is right may show.
func (r *room) isPolled(e report.Exercise) bool { return r.isSecret(e) && e.Key() == r.Chosen }

func (r *room) tile(e report.Exercise, learners []*learner) tile {
	t, secret := tile{Key: e.Key(), Title: phrase.Text(e.Title)}, r.isSecret(e)
	for _, l := range learners {
		switch m := l.Marks[t.Key]; {
		case m == nil:
		case secret:
			if m.First.Guess != "" {
				t.Guessed++
			}
		case m.Status == report.Passed:
			t.Passed++
		case m.Status == report.Failed || m.Struggling:
			t.Failing++
		}
	}
	t.Rest, t.Summary = len(learners)-t.Passed-t.Failing-t.Guessed, passedCount(t.Passed, len(learners), t.Failing)
	if secret {
		t.Summary = guessedCount(t.Guessed, len(learners))
	}
	return t
}

// longStuck is when a learner's wait is shown as urgent.
const longStuck = 5 * time.Minute

// pleas lists who is failing the exercise at which they last worked, the longest stuck first.
func pleas(exercises []report.Exercise, present []*learner, names map[*learner]string) (list []plea, more string) {
	const most = 5
	current := func(l *learner) *mark { return cmp.Or(l.Marks[l.Current], new(mark)) }
	stuck := slices.DeleteFunc(slices.Clone(present), func(l *learner) bool { return !current(l).Struggling })
	// Stuck is known up to each learner's last heartbeat. Counted to one moment, the order holds still.
	since := func(l *learner) time.Time { return l.Seen.Add(-current(l).Stuck) }
	slices.SortStableFunc(stuck, func(a, b *learner) int { return since(a).Compare(since(b)) })
	for _, l := range stuck[:min(len(stuck), most)] {
		m := current(l)
		p := plea{Name: names[l], Time: minutes(m.Stuck), Help: helpTaken(m.Hints, m.Solution), Long: m.Stuck >= longStuck}
		if i := slices.IndexFunc(exercises, func(e report.Exercise) bool { return e.Key() == l.Current }); i >= 0 {
			p.Title = phrase.Text(exercises[i].Title)
		}
		if m.Last.Guess == "" { // a guess is never shown beside a name
			p.Cause = causeText(m.Last.Cause)
		}
		list = append(list, p)
	}
	if len(stuck) > most {
		more = andMore(len(stuck) - most)
	}
	return list, more
}
