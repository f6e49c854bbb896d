package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loopbook/loopbook/kernel/worker"
	"github.com/loopbook/loopbook/tutorial/display"
)

// A screen shows items as JupyterLab does.
type screen struct {
	blocks   []item
	clearing bool
	messages int
}

func (s *screen) publish(items []item) {
	for _, it := range items {
		s.messages++
		switch it.kind {
		case updateMessage:
			if i := slices.IndexFunc(s.blocks, func(b item) bool { return b.name == it.name }); i >= 0 {
				s.blocks[i].bundle = it.bundle
			}
		case clearMessage:
			if s.clearing = it.wait; !it.wait {
				s.blocks = nil
			}
		default:
			if s.clearing {
				s.blocks, s.clearing = nil, false
			}
			if n := len(s.blocks) - 1; n >= 0 && it.kind == streamMessage && s.blocks[n].name == it.name {
				s.blocks[n].text = append(s.blocks[n].text, it.text...)
			} else {
				s.blocks = append(s.blocks, it)
			}
		}
	}
}

func (s *screen) String() string {
	var text strings.Builder
	for _, b := range s.blocks {
		if fmt.Fprintf(&text, "<%s>%s", b.name, b.text); b.bundle != nil {
			fmt.Fprint(&text, b.bundle["text/plain"])
		}
	}
	return text.String()
}

func TestCoalescingNeverChangesTheScreen(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var got, want screen
		o := newCellOutput(&got, defaultOutputLimit)
		for step := range random.IntN(300) {
			it := item{name: fmt.Sprint(step), bundle: display.Bundle{"text/plain": step}}
			switch n := random.IntN(40); {
			case n < 15:
				it = item{kind: streamMessage, name: []string{worker.Stdout, worker.Stderr}[n%2], text: []byte(it.name)}
				o.Stream(it.name, string(it.text))
			case n < 25:
				it.kind = displayMessage
				o.Show(it.name, it.bundle)
			case n < 36:
				it.kind, it.name = updateMessage, fmt.Sprint(step-random.IntN(6))
				o.Update(it.name, it.bundle)
			default:
				it = item{kind: clearMessage, wait: n > 36}
				o.Clear(it.wait)
			}
			want.publish([]item{it})
		}
		if o.finish(); got.String() != want.String() || got.clearing != want.clearing {
			t.Fatalf("seed %d:\ngot  %s\nwant %s", seed, &got, &want)
		}
	}
}

func TestFloodsTakeFewMessages(t *testing.T) {
	for name, write := range map[string]func(o *cellOutput, text string){
		"lines":     func(o *cellOutput, text string) { o.Stream(worker.Stdout, text) },
		"updates":   func(o *cellOutput, text string) { o.Update("bar", display.Bundle{"text/plain": text}) },
		"animation": func(o *cellOutput, text string) { o.Clear(true); o.Stream(worker.Stdout, text) },
	} {
		synctest.Test(t, func(t *testing.T) {
			var s screen
			o := newCellOutput(&s, defaultOutputLimit)
			o.Show("bar", display.Bundle{"text/plain": ""})
			for n := range 20_000 { // for two seconds
				write(o, fmt.Sprint(n))
				time.Sleep(100 * time.Microsecond)
			}
			if o.finish(); s.messages > 40 || !strings.HasSuffix(s.String(), "19999") {
				t.Errorf("%s took %d messages, and show %.100s", name, s.messages, &s)
			}
		})
	}
}

func TestCharacterSplitBetweenWritesStaysWhole(t *testing.T) {
	var s screen
	o := newCellOutput(&s, defaultOutputLimit)
	for _, b := range []byte("😀\xe2") {
		o.Stream(worker.Stdout, string([]byte{b}))
		o.flush()
	}
	if o.finish(); s.String() != "<stdout>😀\xe2" || s.messages != 2 {
		t.Errorf("got %q in %d messages", &s, s.messages)
	}
}

func TestCapKeepsTheBeginningAndTheEnd(t *testing.T) {
	var s screen
	o := newCellOutput(&s, 5)
	for n := range 100_000 {
		o.Stream(worker.Stdout, fmt.Sprintln(n))
	}
	o.Show("late", display.Bundle{"text/plain": "unseen"})
	o.finish()
	got := s.String()
	if !strings.HasPrefix(got, "<stdout>0\n1\n<stderr>Output is cut off here") || !strings.HasSuffix(got, "\n99998\n99999\n") ||
		!strings.Contains(got, "Displays left out: 1.\nText left out: 575 KiB. It ended with:\n99") || len(got) > 2*tailSize {
		t.Errorf("got %q", got)
	}
}

func TestCapOnLines(t *testing.T) {
	for _, c := range []struct {
		limit, printed, shown int
		notice                string
	}{
		{defaultOutputLimit, 200_000, 200_000, ""},
		{defaultOutputLimit, 200_002, 200_000, "200,000 lines"},
		{2 * defaultOutputLimit, 500_000, 400_000, "400,000 lines"},
	} {
		var s screen
		o := newCellOutput(&s, c.limit)
		for range c.printed / 2 {
			o.Stream(worker.Stdout, "a")
			o.Stream(worker.Stdout, "b\nab\n")
		}
		o.finish()
		shown, notice, _ := strings.Cut(s.String(), "<stderr>")
		if shown != "<stdout>"+strings.Repeat("ab\n", c.shown) || !strings.Contains(notice, c.notice) || (notice == "") != (c.notice == "") {
			t.Errorf("%+v: %d lines are shown, and then %q", c, strings.Count(shown, "\n"), notice)
		}
	}
}

func TestCapOnSeparateOutputs(t *testing.T) {
	var s screen
	o := newCellOutput(&s, defaultOutputLimit)
	for range maxBlocks {
		o.Stream(worker.Stdout, "a")
		o.Stream(worker.Stderr, "b")
	}
	if o.finish(); len(s.blocks) != maxBlocks || !strings.Contains(s.String(), "10,000 separate outputs") {
		t.Errorf("%d blocks are shown", len(s.blocks))
	}
}
