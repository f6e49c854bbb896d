package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"time"
)

// A trial is measured on a fresh kernel, for some rounds. In each round the
// subjects take turns, so that a change in the machine's load meets them all.
type trial struct {
	name    string
	rounds  int
	labels  [][2]string // each figure's label and unit
	cell    func(cells) string
	measure func(s *session, cell string) []float64
}

// slowest bounds a round of many cells, for the sake of kernels that compile each.
const slowest = time.Minute

var trials = []trial{
	{"start", 11, [][2]string{{"Start to first reply", "ms"}, {"Start to first result", "ms"}},
		func(c cells) string { return c.trivial },
		func(s *session, cell string) []float64 {
			s.run(cell)
			return []float64{milliseconds(s.kernel.Answered.Sub(s.kernel.Started)), milliseconds(time.Since(s.kernel.Started))}
		}},
	{"trivial", 5, [][2]string{{"Trivial cell", "ms"}}, func(c cells) string { return c.trivial }, repeated(300)},
	{"python", 11, [][2]string{{"First Python cell", "ms"}, {"Start to first Python result", "ms"}, {"Later Python cell", "ms"}},
		func(c cells) string { return c.python },
		func(s *session, cell string) []float64 {
			first := s.run(cell)
			return append([]float64{first, milliseconds(time.Since(s.kernel.Started))}, repeated(200)(s, cell)...)
		}},
	{"print", 3, [][2]string{{"Cell that prints a line", "ms"}}, func(c cells) string { return c.print }, repeated(200)},
	{"compiled", 3, [][2]string{{"Compiled cell, edited and run", "ms"}}, func(c cells) string { return c.compiled },
		func(s *session, cell string) []float64 {
			edited := func() float64 { return s.run(fmt.Sprintf(cell, time.Now().UnixNano())) }
			edited() // this one may have to fill the build cache
			return []float64{s.median(15, edited)}
		}},
	{"ping-pong", 3, [][2]string{{"Ping-pong cell, re-run", "ms"}}, func(c cells) string { return c.pingPong }, repeated(200)},
	{"lines", 1, [][2]string{{"100,000 printed lines", "ms"}}, func(c cells) string { return c.lines }, repeated(5)},
	{"completion", 1, [][2]string{{"Completion at 500 cells", "ms"}}, func(c cells) string { return c.declare }, completion},
	{"growth", 3, [][2]string{{"300th declaring cell", "ms"}, {"3,000th declaring cell", "ms"}, {"3,000th / 300th", ""}},
		func(c cells) string { return c.declare }, growth},
	{"re-run", 1, [][2]string{{"Memory after 1,000 re-runs", "MiB"}, {"Memory after 10,000 re-runs", "MiB"}},
		func(c cells) string { return cmp.Or(c.pingPong, c.trivial) }, rerun},
	{"idle", 1, [][2]string{{"Idle memory", "MiB"}, {"Idle CPU in 10 s", "ms"}}, func(c cells) string { return c.trivial }, idle},
	{"stop", 1, [][2]string{{"Stop, in a busy loop", "ms"}}, func(c cells) string { return c.busy },
		func(s *session, cell string) []float64 {
			return []float64{s.median(15, func() float64 { return s.stop(cell) })}
		}},
	{"crash", 1, [][2]string{{"Fatal error to new worker, at 500 cells", "ms"}}, func(c cells) string { return c.fatal },
		func(s *session, cell string) []float64 {
			s.declare(500)
			return []float64{s.median(5, func() float64 { return s.runExpecting(cell, "error") })}
		}},
}

func (t trial) run(subjects []*subject) (rows []row) {
	samples, failed := map[*subject][][]float64{}, map[*subject]bool{}
	for range t.rounds {
		for _, subject := range subjects {
			if failed[subject] || t.cell(subject.cells) == "" {
				continue
			}
			s := subject.start()
			if s.err == nil {
				samples[subject] = append(samples[subject], t.measure(s, t.cell(s.cells)))
			}
			if s.close(); s.err != nil {
				log.Printf("%s has no figure for %s: %v", s.name, t.name, s.err)
				failed[subject] = true
				delete(samples, subject)
			}
		}
	}
	for i, label := range t.labels {
		r := row{label[0], label[1], map[*subject]float64{}}
		for subject, rounds := range samples {
			var figures []float64
			for _, round := range rounds {
				figures = append(figures, round[i])
			}
			r.figures[subject] = median(figures)
		}
		rows = append(rows, r)
	}
	return rows
}

// times calls measure n times, unless that is too slow.
func (s *session) times(n int, measure func(i int) float64) []float64 {
	figures, began := make([]float64, n), time.Now()
	for i := 0; i < n && s.err == nil; i++ {
		if figures[i] = measure(i); time.Since(began) > slowest {
			s.err = errors.New("it takes over a minute")
		}
	}
	return figures
}

// median returns the median of n calls, or of as many as fit in a few seconds.
func (s *session) median(n int, measure func() float64) float64 {
	var figures []float64
	for began := time.Now(); len(figures) < n && time.Since(began) < 5*time.Second && s.err == nil; {
		figures = append(figures, measure())
	}
	return median(figures)
}

func repeated(n int) func(*session, string) []float64 {
	return func(s *session, cell string) []float64 {
		return []float64{s.median(n, func() float64 { return s.run(cell) })}
	}
}

// declare runs n cells that each add a function and a variable.
func (s *session) declare(n int) []float64 {
	return s.times(n, func(i int) float64 { return s.run(fmt.Sprintf(s.cells.declare, i)) })
}

func completion(s *session, _ string) []float64 {
	s.declare(500)
	return []float64{s.median(50, func() float64 { return s.complete(s.cells.prefix) })}
}

// growth takes the median of the hundred cells around each mark.
func growth(s *session, _ string) []float64 {
	took := s.declare(3050)
	early, late := median(took[250:350]), median(took[2950:])
	return []float64{early, late, late / early}
}

func rerun(s *session, cell string) (memory []float64) {
	for _, n := range []int{1000, 9000} {
		s.times(n, func(int) float64 { return s.run(cell) })
		mebibytes, _ := s.usage()
		memory = append(memory, mebibytes)
	}
	return memory
}

func idle(s *session, cell string) []float64 {
	s.run(cell)
	time.Sleep(2 * time.Second)
	_, before := s.usage()
	time.Sleep(10 * time.Second)
	mebibytes, after := s.usage()
	return []float64{mebibytes, after - before}
}
