package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/loopbook/loopbook/kernel/wire"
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

func numbers(from, to int) (lines string) {
	for n := from; n < to; n++ {
		lines += fmt.Sprintln(n)
	}
	return lines
}

func TestAFloodLeavesOneScreenWithTheNoticeFirst(t *testing.T) {
	var s screen
	o := newCellOutput(&s, 1000)
	o.Show("bar", display.Bundle{"text/plain": "0%"})
	o.Update("bar", display.Bundle{"text/plain": "100%"})
	for n := range 100_000 {
		o.Stream(worker.Stdout, fmt.Sprintln(n))
		if n%100 == 0 {
			o.flush()
		}
	}
	o.Show("late", display.Bundle{"text/plain": "unseen"})
	o.finish()
	want := "<stderr>Output is cut off: it passed the limit of 1000 B of text for one cell. " +
		"Stop ends a cell that is still running. It began with:\n<bar>100%<stdout>" + numbers(0, 9) +
		"<stderr>Displays left out: 1.\nText left out: 575 KiB. It ended with:\n" + numbers(99_990, 100_000)
	if s.String() != want {
		t.Errorf("got  %q\nwant %q", &s, want)
	}
}

func TestEachLimitIsExact(t *testing.T) {
	lines := func(o *cellOutput, n int) { o.Stream(worker.Stdout, strings.Repeat("ab\n", n)) }
	for _, c := range []struct {
		limit, most int
		write       func(o *cellOutput, n int)
		notice      string
	}{
		{defaultOutputLimit, 200_000, lines, "200,000 lines"},
		{2 * defaultOutputLimit, 400_000, lines, "400,000 lines"},
		{defaultOutputLimit, 2 << 20, func(o *cellOutput, n int) { o.Stream(worker.Stdout, strings.Repeat("é", n)) }, "4.0 MiB of text"},
		{defaultOutputLimit, maxBlocks, func(o *cellOutput, n int) {
			for i := range n {
				o.Stream([]string{worker.Stdout, worker.Stderr}[i%2], "a\n")
			}
		}, "10,000 separate outputs"},
	} {
		for _, n := range []int{c.most, c.most + 1} {
			var s screen
			o := newCellOutput(&s, c.limit)
			c.write(o, n)
			o.finish()
			got := s.String()
			cut := strings.HasPrefix(got, "<stderr>Output is cut off: it passed the limit of "+c.notice)
			if cut != (n > c.most) || cut != (len(got) < 3*excerptSize) || !utf8.ValidString(got) {
				t.Errorf("%d against a limit of %s: %d bytes are shown: %.200q", n, c.notice, len(got), got)
			}
		}
	}
}

func TestABurstOfRequestsIsDoomedToItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inbox := make(chan *wire.Message, 1)
		b := backlog{inbox: inbox}
		go func() {
			for range 30 {
				inbox <- &wire.Message{Received: time.Now()}
				time.Sleep(burstGap / 2)
			}
			time.Sleep(burstGap)
			inbox <- &wire.Message{Received: time.Now()}
		}()
		b.next()
		b.doomQueued()
		for n := 2; n <= 31; n++ {
			if _, doomed := b.next(); doomed != (n <= 30) {
				t.Errorf("request %d: doomed is %v", n, doomed)
			}
		}
	})
}
