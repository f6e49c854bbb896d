package page_test

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/internal/page"
	"github.com/loopbook/loopbook/tutorial/internal/story"
	"github.com/loopbook/loopbook/tutorial/internal/storytest"
)

var embeddedImage = regexp.MustCompile(`base64,([^"]*)"`)

// draw checks what must hold of every picture, and returns all its forms together, and its text.
func draw(t *testing.T, traces ...*loop.Trace) (all, text string) {
	t.Helper()
	first, second := page.Outputs(story.Tell(traces...)...)
	html, script, text := second["text/html"].(string), second["application/javascript"].(string), second["text/plain"].(string)
	embedded, err := base64.StdEncoding.DecodeString(embeddedImage.FindStringSubmatch(html)[1])
	if err != nil {
		t.Fatal(err)
	}
	for _, svg := range []string{first["image/svg+xml"].(string), string(embedded)} {
		if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil || strings.Contains(svg, "<b id") {
			t.Fatalf("the image is not sound: %v\n%s", err, svg)
		}
	}
	if strings.Contains(html, "<b id") || strings.Contains(script, "</") || strings.ContainsAny(text, "\x1b\x00\u202e") {
		t.Errorf("a run's text became markup:\n%s", text)
	}
	if all = fmt.Sprint(first, second); len(all) > 600_000 {
		t.Errorf("the picture has %d bytes", len(all))
	}
	return all, text
}

func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	rest := text
	for _, phrase := range phrases {
		_, after, found := strings.Cut(rest, phrase)
		if !found {
			t.Fatalf("no %q in its place in:\n%s", phrase, text)
		}
		rest = after
	}
}

func TestPingAndPongAsText(t *testing.T) {
	_, text := draw(t, storytest.Record(storytest.PingPong()))
	says(t, text, "0s  ping starts", "Start ping", "Start pong", "2s  pong resumes", "End pong", "End ping", "The run ends at 3s.")
}

func TestTheSameRunGivesTheSameBytes(t *testing.T) {
	for seed := range uint64(60) {
		first, _ := draw(t, storytest.Random(seed))
		if second, _ := draw(t, storytest.Random(seed)); first != second {
			t.Fatalf("seed %d was drawn in two ways", seed)
		}
	}
}

func TestAnyTwoRunsCanStandSideBySide(t *testing.T) {
	for seed := range uint64(30) {
		draw(t, storytest.Random(seed), storytest.Random(seed+1000))
	}
}

func TestTheFirstDifferenceIsMarked(t *testing.T) {
	swapped := loop.Gather(storytest.Player("ping", time.Second), storytest.Player("pong", 2*time.Second))
	_, text := draw(t, storytest.Record(storytest.PingPong()), storytest.Record(swapped))
	says(t, text, "first difference", "first difference")

	if _, text = draw(t, storytest.Record(swapped), storytest.Record(swapped)); strings.Contains(text, "first difference") {
		t.Errorf("equal runs differ:\n%s", text)
	}
}

func TestACrowdIsFolded(t *testing.T) {
	crowd := storytest.Crowd(2000, func(i int) loop.Coro { return storytest.Player("worker", time.Duration(i%7)*time.Second) })
	_, text := draw(t, storytest.Record(crowd))
	says(t, text, "eft out")
}

// Only where a page declares its theme may an image ask for it: elsewhere the operating system answers.
func TestOnlyLabsImageAsksForTheTheme(t *testing.T) {
	first, second := page.Outputs(story.Tell(storytest.Record(storytest.PingPong()))...)
	if strings.Contains(fmt.Sprint(first, second["application/javascript"]), "prefers-color-scheme") {
		t.Error("an export would follow the operating system")
	}
}
