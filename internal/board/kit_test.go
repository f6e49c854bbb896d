package board

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"html"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/board/report"
	_ "github.com/loopbook/loopbook/tutorial" // the course
)

var (
	breakfast  = report.Exercise{ID: "breakfast", Kind: report.Code}
	timers     = report.Exercise{ID: "timers", Kind: report.Code}
	firstGuess = report.Exercise{ID: "first-guess", Kind: report.Prediction}
	stopPolicy = report.Exercise{ID: "stop-policy", Kind: report.Question}
)

func fails(e report.Exercise, kind string) report.Event {
	return report.Event{Exercise: e, Status: report.Failed, Cause: report.Cause{Kind: kind}}
}

func gets(e report.Exercise, status, guess string) report.Event {
	return report.Event{Exercise: e, Status: status, Guess: guess}
}

// A class is a board on a clock that the test moves.
type class struct {
	*testing.T
	*Board
	clock    time.Time
	students []*student
}

func newClass(t *testing.T) *class {
	c := &class{T: t, clock: time.Now().Add(time.Minute)}
	c.open(filepath.Join(t.TempDir(), "board.json"))
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func (c *class) open(path string) {
	c.Helper()
	b, err := Open(path)
	if err != nil {
		c.Fatal(err)
	}
	c.Board, b.URL, b.now = b, "http://127.0.0.1:8800", func() time.Time { return c.clock }
}

// request takes a path in the room, in which TOKEN stands for the instructor's.
func (c *class) request(method, path, body string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, "/"+c.room.Code+strings.ReplaceAll(path, "TOKEN", c.room.Token), strings.NewReader(body))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	w := httptest.NewRecorder()
	c.handler().ServeHTTP(w, r)
	return w
}

func (c *class) press(button string) { c.request(http.MethodPost, "/control?token=TOKEN", button) }

// pass lets minutes go by, in which each of those present sends heartbeats.
func (c *class) pass(minutes int, present ...*student) {
	for range minutes {
		c.clock = c.clock.Add(time.Minute)
		for _, s := range present {
			s.send()
		}
	}
}

var tag = regexp.MustCompile(`<[^>]*>`)

// text returns what the part of the named page from the given class on reads as.
func (c *class) text(from string) string {
	_, part, _ := strings.Cut(string(c.frame(view{Instructor: true, Named: true})), `class="`+from+`">`)
	part, _, _ = strings.Cut(part, "</section>")
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(part, " "))), " ")
}

func (c *class) expect(part string, phrases ...string) {
	c.Helper()
	for _, phrase := range phrases {
		if text := c.text(part); !strings.Contains(text, phrase) {
			c.Errorf("%s lacks %q: %s", part, phrase, text)
		}
	}
}

// expectRow compares the exported row of a learner and an exercise, from its status on.
func (c *class) expectRow(name, id, want string) {
	c.Helper()
	rows, err := csv.NewReader(c.request(http.MethodGet, "/board.csv?token=TOKEN", "").Body).ReadAll()
	for _, row := range rows {
		if row[0] == name && row[2] == id {
			if got := strings.Join(row[3:], "|"); got != want {
				c.Errorf("%s at %s: got %s, want %s", name, id, got, want)
			}
			return
		}
	}
	c.Errorf("no row for %s at %s in %q (error %v)", name, id, rows, err)
}

// A student speaks the protocol by hand, with a clock that is off by skew.
type student struct {
	class    *class
	id, name string
	skew     time.Duration
	sent     int64
	unsent   []report.Event
}

func (c *class) student(name string) *student {
	s := &student{class: c, id: strings.Repeat("x", len(c.students)+1), name: name}
	c.students = append(c.students, s)
	return s
}

func (s *student) note(events ...report.Event) {
	for _, e := range events {
		e.At = s.class.clock.Add(s.skew)
		s.unsent = append(s.unsent, e)
	}
}

func (s *student) send(events ...report.Event) *httptest.ResponseRecorder {
	s.note(events...)
	to := s.sent + int64(len(s.unsent))
	var body bytes.Buffer
	if err := json.NewEncoder(&body).Encode(report.Batch{Learner: s.id, Name: s.name, Now: s.class.clock.Add(s.skew), From: s.sent, To: to, Events: s.unsent}); err != nil {
		s.class.Fatal(err)
	}
	response := s.class.request(http.MethodPost, "/reports", body.String())
	if response.Code == http.StatusOK {
		s.sent, s.unsent = to, nil
	}
	return response
}
