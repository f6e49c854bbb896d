package story_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
	"github.com/loopbook/loopbook/tutorial/internal/storytest"
)

// A reader has the program's text, and what each line returned, but not the events. It
// plays the story's sentences on a model of its own, by Go's rules. Each must be the next
// thing that its goroutine's text allows, and all else in the picture must agree with the model.
func TestEveryClaimAboutGoroutinesIsTrue(t *testing.T) {
	met := map[*goroutineForm]bool{}
	for seed := range 4 * *seeds {
		random := rand.New(rand.NewPCG(seed, 6))
		r := newReader(storytest.NewScript(random, 5), met)
		r.story = story.TellInFull(storytest.RecordGoroutines(random, r.script.Main(r.returns)))
		if r.read(); r.untrue != nil {
			t.Fatalf("seed %d: %s\n\n%s", seed, strings.Join(r.untrue, "\n"), told(r.story))
		}
	}
	for _, f := range slices.Concat(goroutineWhys, goroutineDeeds, goroutineEndings) {
		if !met[f] {
			t.Errorf("no story said %s", f.pattern)
		}
	}
}

type reader struct {
	script  storytest.Script
	returns map[*storytest.Op]storytest.Return
	story   *story.Story
	met     map[*goroutineForm]bool
	untrue  []string

	goroutines map[string]*model
	buffers    map[string][]int
	holders    map[string]string
	closed     bool
	x          int
	usersOfX   map[string]bool
	output     []string

	index  int
	step   story.Step
	me     string
	arrows []story.Wake // that the step's sentences call for
	marks  []string
}

type model struct {
	line           int
	started, ended bool
	waits, waited  string // for what, now and until its next turn
	due            time.Duration
	chosen         int           // the case of its select that is being told
	won            *storytest.Op // the select that somebody else has completed
}

func newReader(script storytest.Script, met map[*goroutineForm]bool) *reader {
	return &reader{
		script: script, returns: map[*storytest.Op]storytest.Return{}, met: met, goroutines: map[string]*model{"main": {}},
		buffers: map[string][]int{}, holders: map[string]string{}, usersOfX: map[string]bool{},
	}
}

func (r *reader) want(what string, got, want any) {
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.untrue = append(r.untrue, fmt.Sprintf("step %d: %s: got %v, want %v", r.index, what, got, want))
	}
}

type goroutineForm struct {
	pattern *regexp.Regexp
	holds   func(r *reader, w []string) bool
}

func tells(pattern string, holds func(r *reader, w []string) bool) *goroutineForm {
	return &goroutineForm{regexp.MustCompile("^" + pattern + `\.$`), holds}
}

func (r *reader) hear(text string, forms []*goroutineForm) {
	for sentence := range strings.Lines(strings.ReplaceAll(text, ". ", ".\n")) {
		sentence = strings.TrimSpace(sentence)
		i := slices.IndexFunc(forms, func(f *goroutineForm) bool { return f.pattern.MatchString(sentence) })
		if i >= 0 {
			r.met[forms[i]] = true
		}
		r.want(sentence, i >= 0 && forms[i].holds(r, forms[i].pattern.FindStringSubmatch(sentence)[1:]), true)
	}
}

func (r *reader) read() {
	for r.index, r.step = range r.story.Steps {
		r.me, r.arrows, r.marks = "", nil, nil
		if r.step.InLane() {
			r.me = r.story.Lanes[r.step.Lane]
		}
		r.readTracks()
		r.hear(r.step.Why, goroutineWhys)
		r.hear(strings.Join(r.step.Did, " "), goroutineDeeds)
		r.readDrawing()
		if r.readPanels(); r.untrue != nil {
			return
		}
	}
	r.hear(r.story.Ending, goroutineEndings)
	r.want("the caveat", strings.HasPrefix(r.story.Caveat, "This is one possible order."), true)
}

// readTracks takes from the picture only when a sleep that is due has been noticed.
func (r *reader) readTracks() {
	for lane, track := range r.step.Tracks {
		name := r.story.Lanes[lane]
		g, want := r.goroutines[name], story.Ready
		if g != nil && g.waits != "" && r.next(name).Verb == "sleep" && track.State != story.Waiting {
			r.want(name+"'s sleep is due", g.due <= r.step.Start, true)
			r.complete(name)
		}
		switch {
		case g == nil || g.ended:
			want = story.Absent
		case g.waits != "":
			want = story.Waiting
			r.want(name+"'s wait", track.Wait, r.waitOf(name))
			r.want(name+" is blocked", r.isBlocked(name), true)
		case name == r.me:
			want = story.Running
		}
		r.want(name+"'s lane", track.State, want)
	}
}

func (r *reader) readDrawing() {
	var marks []string
	for _, m := range r.step.Marks {
		marks = append(marks, m.Text)
	}
	if !slices.ContainsFunc(r.step.Marks, func(m story.Mark) bool { return m.Kind == story.More }) {
		r.want("the marks", marks, r.marks)
	}
	r.want("the arrows", r.step.Wakes, r.arrows)
	for i, gauge := range r.story.Gauges {
		level := r.step.Levels[i]
		if name, _, isChannel := strings.Cut(gauge.Name, " of "); isChannel {
			r.want(name+"'s row", []any{level.Count, level.Exhausted}, []any{len(r.buffers[name]), len(r.buffers[name]) == storytest.Capacities[name]})
		} else {
			r.want(name+"'s row", level.Holders, r.holders[name])
		}
	}
	if r.step.Kind == story.Stuck {
		r.want("a cycle is drawn", r.step.Cycle != nil, slices.ContainsFunc(r.story.Lanes, func(name string) bool { return r.blocker(r.blocker(name)) == name }))
	}
	for i, lane := range r.step.Cycle {
		r.want("the cycle", r.story.Lanes[r.step.Cycle[(i+1)%len(r.step.Cycle)]], r.blocker(r.story.Lanes[lane]))
	}
}

func (r *reader) readPanels() {
	p := r.step.Panels
	for _, item := range p.Shared {
		name, got, _ := strings.Cut(item, ": ")
		if !strings.HasPrefix(item, "and ") {
			r.want(name, got, r.describe(name))
		}
	}
	// A panel may already have a sleeper as ready, whose lane will say so in the next step.
	for _, name := range p.Ready {
		r.want(name+" can run", r.goroutines[name].waits == "" || r.next(name).Verb == "sleep" && r.goroutines[name].due <= r.step.End, true)
	}
	for _, item := range p.Waiting {
		name, wait, _ := strings.Cut(item, " → ")
		r.want(name+" waits", wait, r.waitOf(name))
	}
	r.want("who is listed", len(p.Ready)+len(p.Waiting), len(r.left()))
	if n := len(r.output); n > 0 {
		r.want("the output", p.Output[len(p.Output)-1], fmt.Sprint(n, " ", r.output[n-1]))
	}
}

func (r *reader) describe(name string) string {
	capacity, isChannel := storytest.Capacities[name]
	switch values := r.buffers[name]; {
	case name == "x":
		return strconv.Itoa(r.x)
	case !isChannel && r.holders[name] == "":
		return "free"
	case !isChannel:
		return "held by " + r.holders[name]
	case name == "quit" && r.closed:
		return "closed"
	case capacity == 0:
		return "unbuffered"
	case len(values) == 0:
		return fmt.Sprintf("holds 0 of %d", capacity)
	default:
		return fmt.Sprintf("holds %d of %d (%s)", len(values), capacity, strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", "))
	}
}

// those returns some of the goroutines that have not ended, oldest first.
func (r *reader) those(are func(*model) bool) []string {
	return slices.DeleteFunc([]string{"main", "ann", "bob", "cat"}, func(name string) bool {
		g := r.goroutines[name]
		return g == nil || g.ended || !are(g)
	})
}

func (r *reader) ready() []string {
	return r.those(func(g *model) bool { return g.waits == "" && g != r.goroutines[r.me] })
}

func (r *reader) next(name string) *storytest.Op {
	if g := r.goroutines[name]; g != nil && g.line < len(r.script[name]) {
		return r.script[name][g.line]
	}
	return &storytest.Op{}
}

func (r *reader) cases(name string) []storytest.Op {
	if op := r.next(name); op.Verb != "select" {
		return []storytest.Op{*op}
	}
	return r.next(name).Cases
}

func waitFor(ops ...storytest.Op) string {
	var words []string
	for _, op := range ops {
		switch {
		case op.Verb == "sleep":
			words = append(words, fmt.Sprintf("Sleep(%v)", op.Length()))
		case op.Verb == "receive":
			words = append(words, "a value from "+op.Object)
		case op.Verb == "send" && storytest.Capacities[op.Object] == 0:
			words = append(words, "a receiver on "+op.Object)
		case op.Verb == "send":
			words = append(words, "room in "+op.Object)
		default:
			words = append(words, op.Object)
		}
	}
	return strings.Join(words, " or ")
}

func (r *reader) blocker(name string) string {
	if op := r.next(name); op.Verb == "lock" {
		return r.holders[op.Object]
	}
	return ""
}

func (r *reader) waitOf(name string) string {
	if holder := r.blocker(name); holder != "" {
		return r.goroutines[name].waits + " held by " + holder
	}
	return r.goroutines[name].waits
}

func (r *reader) waitsTo(name, verb, channel string) bool {
	return r.goroutines[name].waits != "" && slices.ContainsFunc(r.cases(name), func(c storytest.Op) bool { return c.Verb == verb && c.Object == channel })
}

func (r *reader) isBlocked(name string) bool {
	somebody := func(verb, channel string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(r.goroutines)), func(other string) bool { return other != name && r.waitsTo(other, verb, channel) })
	}
	return !slices.ContainsFunc(r.cases(name), func(c storytest.Op) bool {
		switch c.Verb {
		case "send":
			return len(r.buffers[c.Object]) < storytest.Capacities[c.Object] || somebody("receive", c.Object)
		case "receive":
			return len(r.buffers[c.Object]) > 0 || somebody("send", c.Object) || c.Object == "quit" && r.closed
		case "lock":
			return r.holders[c.Object] == ""
		}
		return c.Verb != "sleep"
	})
}

func (r *reader) complete(name string) {
	g := r.goroutines[name]
	if op := r.next(name); g.waits != "" && op.Verb == "select" {
		g.won = op
	}
	g.line, g.waited, g.waits, g.chosen = g.line+1, g.waits, "", 0
}

// does completes a goroutine's next line, and reports whether that was as told and returned got.
func (r *reader) does(name, verb, object string, value int, got storytest.Return) bool {
	op := r.next(name)
	returned, known := r.returns[op] // not, if the program ended first
	done, chosen := *op, r.goroutines[name].chosen
	if op.Verb == "select" {
		if name != r.me {
			chosen = returned.Case
		}
		if !known && name != r.me {
			chosen = 1 + slices.IndexFunc(op.Cases, func(c storytest.Op) bool {
				return c.Verb == verb && (value == 0 || c.Value == value) && c.Object == object
			})
		}
		if chosen == 0 {
			return false
		}
		done, got.Case = op.Cases[chosen-1], chosen
	}
	r.complete(name)
	return done.Verb == verb && done.Object == object && (value == 0 || done.Value == value) && (!known || returned == got)
}

func (r *reader) doesPlain(verb, object string, value int) bool {
	return r.does(r.me, verb, object, value, storytest.Return{})
}

func (r *reader) mark(format string, args ...any) {
	r.marks = append(r.marks, fmt.Sprintf(format, args...))
}

func (r *reader) arrow(to string, carries, inward bool) {
	r.arrows = append(r.arrows, story.Wake{Lane: slices.Index(r.story.Lanes, to), Carries: carries, Inward: inward})
}

// sender returns the goroutine whose text sends a value, and the channel.
func (r *reader) sender(value int) (name, channel string) {
	for name, ops := range r.script {
		for _, op := range ops {
			for _, c := range append([]storytest.Op{*op}, op.Cases...) {
				if c.Value == value && c.Verb == "send" {
					return name, c.Object
				}
			}
		}
	}
	return "", ""
}

func number(text string) int { n, _ := strconv.Atoi(text); return n }

func namesIn(list string) []string { return regexp.MustCompile(`, | and `).Split(list, -1) }

var goroutineWhys = []*goroutineForm{
	tells(`(\w+) starts`, func(r *reader, w []string) bool {
		started := r.goroutines[r.me].started
		r.goroutines[r.me].started = true
		return w[0] == r.me && !started
	}),
	tells(`(\w+) goes on`, func(r *reader, w []string) bool {
		return w[0] == r.me && r.goroutines[r.me].started && r.goroutines[r.me].waited == ""
	}),
	tells(`(\w+) has waited for (.*), and goes on`, func(r *reader, w []string) bool {
		waited := r.goroutines[r.me].waited
		r.goroutines[r.me].waited = ""
		return w[0] == r.me && w[1] == waited
	}),
	tells(`No other goroutine can run`, func(r *reader, _ []string) bool { return len(r.ready()) == 0 }),
	tells(`The scheduler picks it, though (.*) could run too`, func(r *reader, w []string) bool { return w[0] == phrase.List(r.ready()) }),
	tells(`No goroutine can run, so the clock moves on by (\w+)`, func(r *reader, w []string) bool { return len(r.ready()) == 0 && r.reachesATimer(w[0]) }),
	tells(`The clock moves on by (\w+) before (.*) can run, as it may on a busy machine`, func(r *reader, w []string) bool {
		return w[1] == phrase.List(r.ready()) && r.reachesATimer(w[0])
	}),
	tells(`Deadlock: every goroutine waits, and nothing is left to wake one`, func(r *reader, _ []string) bool {
		return !slices.ContainsFunc(r.left(), func(name string) bool { return !r.isBlocked(name) || r.next(name).Verb == "sleep" })
	}),
	tells(`In this cycle, each waits for a lock that the next holds: (\w+) → (\w+) → (\w+)`, func(r *reader, w []string) bool {
		return r.blocker(w[0]) == w[1] && r.blocker(w[1]) == w[2] && w[2] == w[0]
	}),
}

func (r *reader) reachesATimer(length string) bool {
	return r.step.End-r.step.Start == duration(length) && len(r.those(func(g *model) bool { return g.waits != "" && g.due == r.step.End })) > 0
}

var goroutineDeeds = []*goroutineForm{
	tells(`It starts (.*)`, func(r *reader, w []string) bool {
		return !slices.ContainsFunc(namesIn(w[0]), func(name string) bool {
			r.goroutines[name] = &model{}
			r.arrow(name, false, false)
			return !r.doesPlain("go", name, 0)
		})
	}),
	tells(`It sends (\d+) on (\w+)`, func(r *reader, w []string) bool {
		r.buffers[w[1]] = append(r.buffers[w[1]], number(w[0]))
		r.mark("%s ← %s", w[1], w[0])
		return !r.overflows(w[1]) && r.doesPlain("send", w[1], number(w[0]))
	}),
	tells(`It hands that to (\w+), which was waiting`, func(r *reader, w []string) bool {
		channel, value, _ := strings.Cut(r.marks[len(r.marks)-1], " ← ")
		r.arrow(w[0], true, false)
		return r.waitsTo(w[0], "receive", channel) && r.take(channel) == number(value) && r.does(w[0], "receive", channel, 0, storytest.Return{Value: number(value)})
	}),
	tells(`It receives (\d+) from (\w+), sent by (\w+)`, func(r *reader, w []string) bool {
		value := number(w[0])
		if sender, channel := r.sender(value); sender != w[2] || channel != w[1] {
			return false
		}
		r.mark("%s ← %s", w[0], w[1])
		if storytest.Capacities[w[1]] > 0 {
			return r.take(w[1]) == value && r.does(r.me, "receive", w[1], 0, storytest.Return{Value: value})
		}
		r.arrow(w[2], true, true)
		return r.waitsTo(w[2], "send", w[1]) && r.does(w[2], "send", w[1], value, storytest.Return{}) && r.does(r.me, "receive", w[1], 0, storytest.Return{Value: value})
	}),
	tells(`That makes room for (\d+), which (\w+) was waiting to send`, func(r *reader, w []string) bool {
		_, channel := r.sender(number(w[0]))
		r.buffers[channel] = append(r.buffers[channel], number(w[0]))
		return r.waitsTo(w[1], "send", channel) && r.does(w[1], "send", channel, number(w[0]), storytest.Return{})
	}),
	tells(`It finds quit closed`, func(r *reader, _ []string) bool {
		r.mark("← quit")
		return r.closed && r.does(r.me, "receive", "quit", 0, storytest.Return{Closed: true})
	}),
	tells(`It closes quit`, func(r *reader, _ []string) bool {
		r.closed = true
		r.mark("close(quit)")
		return r.doesPlain("close", "quit", 0)
	}),
	tells(`It wakes (.*)`, func(r *reader, w []string) bool {
		return !slices.ContainsFunc(namesIn(w[0]), func(name string) bool {
			if r.arrow(name, false, false); r.goroutines[name].waits != "" {
				return !r.closed || !r.does(name, "receive", "quit", 0, storytest.Return{Closed: true})
			}
			return r.goroutines[name].waited == ""
		})
	}),
	tells(`Its select takes case (\d): (.*)`, func(r *reader, w []string) bool {
		g, op := r.goroutines[r.me], r.next(r.me)
		if r.mark("case %s", w[0]); g.won != nil {
			op, g.won = g.won, nil
		} else {
			g.chosen = number(w[0])
		}
		returned, known := r.returns[op]
		return op.Verb == "select" && (!known || returned.Case == number(w[0])) && w[1] == waitFor(op.Cases[number(w[0])-1])
	}),
	tells(`No case of its select is ready, so it takes the default`, func(r *reader, _ []string) bool {
		op, blocked := r.next(r.me), r.isBlocked(r.me)
		r.mark("default")
		r.complete(r.me)
		return op.Polls && blocked && r.returns[op].Case == 0
	}),
	tells(`It locks (\w+)`, func(r *reader, w []string) bool { return r.locks(r.me, w[0]) }),
	tells(`It hands (\w+) on to (\w+)`, func(r *reader, w []string) bool { return r.goroutines[w[1]].waits == w[0] && r.locks(w[1], w[0]) }),
	tells(`It unlocks (\w+)`, func(r *reader, w []string) bool {
		defer delete(r.holders, w[0])
		return r.holders[w[0]] == r.me && r.doesPlain("unlock", w[0], 0)
	}),
	tells(`It reads (\d+) from x`, func(r *reader, w []string) bool {
		r.mark("reads %s", w[0])
		r.usersOfX[r.me] = true
		return r.x == number(w[0]) && r.does(r.me, "read", "x", 0, storytest.Return{Value: r.x})
	}),
	tells(`It writes (\d+) to x`, func(r *reader, w []string) bool {
		r.mark("x = %s", w[0])
		r.x = number(w[0])
		return r.doesPlain("write", "x", r.x)
	}),
	tells(`(\w+) and (\w+) have a data race on x`, func(r *reader, w []string) bool {
		r.mark("data race")
		return w[1] == r.me && w[0] != r.me && r.usersOfX[w[0]] && r.usersOfX[r.me]
	}),
	tells(`It prints (.*)`, func(r *reader, w []string) bool {
		return !slices.ContainsFunc(namesIn(w[0]), func(quoted string) bool {
			line := strings.Trim(quoted, "“”")
			r.output = append(r.output, line)
			r.mark("%s", line)
			return !r.doesPlain("print", "", number(line))
		})
	}),
	tells(`It waits for (.*)`, func(r *reader, w []string) bool {
		g, op := r.goroutines[r.me], r.next(r.me)
		if g.waits = waitFor(r.cases(r.me)...); op.Verb == "sleep" {
			g.due = r.step.Start + op.Length()
		}
		return w[0] == r.waitOf(r.me) && r.isBlocked(r.me) && !op.Polls
	}),
	tells(`It could go on, but the scheduler switches`, func(r *reader, _ []string) bool {
		return r.goroutines[r.me].waits == "" && !r.goroutines[r.me].ended && r.story.Steps[r.index+1].Lane != r.step.Lane
	}),
	tells(`It finishes`, func(r *reader, _ []string) bool {
		r.goroutines[r.me].ended = true
		return r.next(r.me).Verb == ""
	}),
}

// overflows reports whether a channel has a value too many, and nobody waits to take it.
func (r *reader) overflows(channel string) bool {
	return len(r.buffers[channel]) > storytest.Capacities[channel] &&
		!slices.ContainsFunc(r.left(), func(name string) bool { return r.waitsTo(name, "receive", channel) })
}

func (r *reader) take(channel string) (value int) {
	if len(r.buffers[channel]) > 0 {
		value, r.buffers[channel] = r.buffers[channel][0], r.buffers[channel][1:]
	}
	return value
}

func (r *reader) locks(name, lock string) bool {
	wasFree := r.holders[lock] == ""
	r.holders[lock] = name
	return wasFree && r.does(name, "lock", lock, 0, storytest.Return{})
}

// unreturned returns the first line of a goroutine that never returned, even after the program's end.
func (r *reader) unreturned(name string) *storytest.Op {
	for _, op := range r.script[name] {
		if _, returned := r.returns[op]; !returned {
			return op
		}
	}
	return nil
}

func (r *reader) left() []string { return r.those(func(*model) bool { return true }) }

var goroutineEndings = []*goroutineForm{
	tells(`The run ends at (\w+)`, func(r *reader, w []string) bool { return len(r.left()) == 0 && duration(w[0]) == r.step.End }),
	tells(`The program ends at (\w+), and does not wait for (.*)`, func(r *reader, w []string) bool {
		return w[1] == phrase.List(r.left()) && !slices.ContainsFunc(r.left(), func(name string) bool { return r.unreturned(name) != nil })
	}),
	tells(`The program ends at (\w+)`, func(r *reader, w []string) bool { return r.goroutines["main"].ended && duration(w[0]) == r.step.End }),
	tells(`Had it gone on, there would be a leak: (.*)`, func(r *reader, w []string) bool {
		var fates []string
		for _, name := range r.left() {
			if op := r.unreturned(name); op != nil && op.Verb == "select" {
				fates = append(fates, name+" waits in vain for "+waitFor(op.Cases...))
			} else if op != nil {
				fates = append(fates, name+" waits in vain for "+waitFor(*op))
			}
		}
		return w[0] == strings.Join(fates, "; ")
	}),
	tells(`The run ends in a deadlock: (.*)`, func(r *reader, w []string) bool {
		var waits []string
		for _, name := range r.left() {
			waits = append(waits, name+" waits for "+r.waitOf(name))
		}
		return r.step.Kind == story.Stuck && w[0] == strings.Join(waits, "; ")
	}),
	tells(`(\w+) and (\w+) have a data race on x`, func(r *reader, w []string) bool { return w[0] != w[1] && r.usersOfX[w[0]] && r.usersOfX[w[1]] }),
}
