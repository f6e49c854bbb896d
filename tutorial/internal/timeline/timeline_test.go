package timeline

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/internal/story"
	"github.com/loopbook/loopbook/tutorial/internal/storytest"
)

// texts returns all that an image says.
func texts(t *testing.T, image Image) (found []string) {
	t.Helper()
	var svg struct {
		Texts  []string `xml:"text"`
		Groups []struct {
			Texts []string `xml:"text"`
		} `xml:"g"`
	}
	if err := xml.Unmarshal([]byte(image.SVG(Light)), &svg); err != nil {
		t.Fatal(err)
	}
	for _, g := range svg.Groups {
		found = append(found, g.Texts...)
	}
	return append(found, svg.Texts...)
}

func overlap(a, b Box) bool {
	return a[0] < b[0]+b[2] && b[0] < a[0]+a[2] && a[1] < b[1]+b[3] && b[1] < a[1]+a[3]
}

func TestEveryStepHasAPlaceOfItsOwnOnThePage(t *testing.T) {
	for seed := range uint64(150) {
		traces := []*loop.Trace{storytest.Random(seed), storytest.Random(seed + 1000), storytest.Random(seed + 2000)}
		stories := story.Tell(traces[:1+seed%3]...)
		image := Draw(stories...)
		texts(t, image)
		if image.Width > fullWidth {
			t.Errorf("seed %d: the image is %d wide, so a slide would shrink its text", seed, image.Width)
		}
		var taken []Box
		for i, run := range image.Runs {
			if len(run.ByOrder) != len(stories[i].Steps) {
				t.Fatalf("seed %d: %d columns for %d steps", seed, len(run.ByOrder), len(stories[i].Steps))
			}
			for _, box := range run.ByOrder {
				inside := box[0] >= 0 && box[1] >= 0 && box[0]+box[2] <= image.Width && box[1]+box[3] <= image.Height
				if !inside || slices.ContainsFunc(taken, func(other Box) bool { return overlap(box, other) }) {
					t.Fatalf("seed %d: the column %v is off the image, or on another", seed, box)
				}
				taken = append(taken, box)
			}
		}
	}
}

func TestRunsShareOneAxisInProportionToTime(t *testing.T) {
	for seed := range uint64(50) {
		stories := story.Tell(storytest.Random(seed), storytest.Random(seed+1000))
		image, span := Draw(stories...), max(stories[0].Duration, stories[1].Duration)
		if span == 0 {
			continue
		}
		origin, end := image.Runs[0].ByTime[0], 0
		for _, run := range image.Runs {
			last := run.ByTime[len(run.ByTime)-1]
			end = max(end, last[0]+last[2]-origin[2])
		}
		for i, s := range stories {
			for j, step := range s.Steps {
				want := float64(origin[0]) + float64(end-origin[0])*float64(step.Start)/float64(span)
				if got := image.Runs[i].ByTime[j][0]; math.Abs(float64(got)-want) > 1 {
					t.Fatalf("seed %d: a step at %v of %v is drawn at %d, not %.0f", seed, step.Start, span, got, want)
				}
			}
		}
	}
}

func TestALongerWaitIsWiderInEitherRun(t *testing.T) {
	sleep := func(d time.Duration) *loop.Trace { return storytest.Record(storytest.Player("main", d)) }
	image := Draw(story.Tell(sleep(600*time.Millisecond), sleep(300*time.Millisecond))...)
	const idle = 1
	if long, short := image.Runs[0].ByOrder[idle], image.Runs[1].ByOrder[idle]; long[2] <= short[2] || long[1] != short[1] {
		t.Errorf("600ms is drawn in %v, and 300ms in %v", long, short)
	}
}

func TestAQueuesLevelsAreWrittenUnderTheLanes(t *testing.T) {
	said := strings.Join(texts(t, Draw(story.Tell(storytest.Record(storytest.BackPressure()))...)), "|")
	for _, want := range []string{"|Queue of 2|2|1|2|1|2|1|0|", "|full, or no permit left|"} {
		if !strings.Contains(said, want) {
			t.Errorf("no %s in %s", want, said)
		}
	}
}

func TestTicksAreRoundAndFew(t *testing.T) {
	for span, want := range map[time.Duration]time.Duration{
		1: 1, 600 * time.Millisecond: 100 * time.Millisecond, 3 * time.Second: 500 * time.Millisecond, time.Minute: 10 * time.Second,
		5 * time.Minute: time.Minute, 24 * time.Hour: 5 * time.Hour, math.MaxInt64: 500_000 * time.Hour,
	} {
		if got := tickInterval(span); got != want {
			t.Errorf("%v is cut every %v, not %v", span, got, want)
		}
	}
}

func TestAnEmptyTraceIsDrawn(t *testing.T) {
	if said := texts(t, Draw(story.Tell(new(loop.Trace))...)); !strings.HasPrefix(said[0], "Nothing has been recorded") {
		t.Error(said)
	}
}
