package page

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/tutorial/internal/story"
	"github.com/loopbook/loopbook/tutorial/internal/timeline"
)

//go:embed stepper.js
var stepperSource string

// stepper returns the script that every picture carries. The name of its element
// follows the script, because a page cannot define one name twice, and may hold
// pictures that an older Loopbook drew.
var stepper = sync.OnceValue(func() string {
	script := minified(stepperSource)
	return strings.ReplaceAll(script, "ELEMENT", fmt.Sprintf("loopbook-picture-%08x", crc32.ChecksumIEEE([]byte(script))))
})

// What stepper.js is given. It has no words of its own.
type (
	pictureData struct {
		SVG    string    `json:"svg"`
		Size   [2]int    `json:"size"`
		Ems    float64   `json:"ems"`
		Text   string    `json:"text"`
		Labels labelSet  `json:"labels"`
		Runs   []runData `json:"runs"`
		Items  []string  `json:"items"` // of the panels, which repeat them from step to step
	}
	runData struct {
		Title string       `json:"title"`
		Count string       `json:"count"`
		Frame timeline.Box `json:"frame"`
		Steps []stepData   `json:"steps"`
	}
	stepData struct {
		ByOrder timeline.Box     `json:"byOrder"`
		ByTime  timeline.Box     `json:"byTime,omitzero"`
		Count   string           `json:"count"`
		Why     string           `json:"why"`
		Did     string           `json:"did"`
		Source  string           `json:"source"`
		Panels  map[string][]int `json:"panels"` // indexes of Items
		Printed int              `json:"printed,omitempty"`
	}
)

func script(stories []*story.Story, image timeline.Image, text string) string {
	data := pictureData{SVG: image.SVG(timeline.Inherited), Size: [2]int{image.Width, image.Height}, Ems: ems(image.Width), Text: text, Labels: labelsFor(stories[0].Goroutines)}
	var items textTable
	index := items.indexes
	for r, s := range stories {
		drawn := image.Runs[r]
		run := runData{Title: s.Title, Count: stepCount(len(s.Steps)), Frame: drawn.Frame, Steps: []stepData{}}
		for i, from := range s.Steps {
			step := stepData{
				ByOrder: drawn.ByOrder[i], Count: stepPlace(i+1, len(s.Steps), from.Start),
				Why: from.Why, Did: strings.Join(from.Did, " "), Source: strings.Join(from.Source, "\n"),
			}
			if drawn.ByTime != nil {
				step.ByTime = drawn.ByTime[i]
			}
			if i == len(s.Steps)-1 {
				step.Did += " " + s.Ending
			}
			if p := from.Panels; p != nil {
				step.Printed = p.NewLines
				step.Panels = map[string][]int{"ready": index(p.Ready), "timers": index(p.Timers), "waiting": index(p.Waiting), "output": index(p.Output)}
				if len(p.Shared) > 0 {
					step.Panels["shared"] = index(p.Shared)
				}
			}
			run.Steps = append(run.Steps, step)
		}
		data.Runs = append(data.Runs, run)
	}
	data.Items = items.texts
	return invocation(stepper(), data)
}
