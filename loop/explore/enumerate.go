package explore

// Latencies are endless in number, but all that a program can tell of them is
// which timers go off first. So each run notes its races: the moments at which
// the loop waits with several timers pending. For every other result that a race
// could have had, the solver finds latencies that repeat the run up to that race
// and then give that result. Each such branch is run in its turn.

// Past these sizes a program has too many schedules to try them all.
const (
	maxRaces      = 64
	maxRunners    = 64
	workPerBranch = 100_000 // bounds that the solver may examine, on average
)

// A branch is a schedule that is yet to be tried.
type branch struct {
	schedule Schedule
	settled  int    // how many of its races other branches vary
	winners  uint64 // of the last of those
}

// enumerate tries every schedule, or gives up as soon as it knows of too many.
func (x *explorer) enumerate() (complete bool) {
	s := &search{branches: []branch{{}}, budget: x.budget}
	for i := 0; i < len(s.branches); i++ {
		b, log := s.branches[i], new(raceLog)
		t := x.watch(b.schedule, log.observe)
		x.count(t)
		x.noteTimers(log.lengths)
		if i == 0 {
			defer x.checkRepeats(t) // last, when leftover state has had time to build up
		}
		if len(t.calls) == 0 && i == 0 {
			return true
		}
		if log.overflowed || x.endless {
			return false
		}
		if b.settled > len(log.races) || b.settled > 0 && log.races[b.settled-1].winners != b.winners {
			x.report.strayed = true
			return false
		}
		if !s.branchFrom(log, b.settled) {
			return false
		}
	}
	return true
}

// A search collects branches.
type search struct {
	solver
	branches []branch
	budget   int

	// The race that is being varied, and its place in the run.
	race   race
	index  int
	starts []moment
}

// branchFrom adds a branch for each other result of the races that are not
// settled. It reports false if there are too many.
func (s *search) branchFrom(log *raceLog, settled int) bool {
	var bounds []bound
	calls := 0
	for i, r := range log.races {
		for ; calls < r.calls; calls++ {
			bounds = append(bounds, bound{log.starts[calls], moment{base: calls + 1}, true})
		}
		if i >= settled {
			s.race, s.index, s.starts = r, i, log.starts[:calls]
			if !s.vary(bounds) {
				return false
			}
		}
		bounds = r.appendResult(bounds, r.winners, len(r.runners))
	}
	return true
}

// vary goes through the sets of winners by their first member.
func (s *search) vary(bounds []bound) bool {
	for first := range s.race.runners {
		if !s.choose(bounds, 1<<first, first+1) {
			return false
		}
	}
	return true
}

// choose decides, for each runner from next on, whether it ties with the winners.
func (s *search) choose(bounds []bound, winners uint64, next int) bool {
	r := s.race
	last := next == len(r.runners)
	if last && winners == r.winners {
		return true
	}
	times := s.solve(len(s.starts)+1, r.appendResult(bounds, winners, next))
	switch {
	case s.work/workPerBranch > s.budget:
		return false
	case times == nil:
		return true
	case !last:
		return s.choose(bounds, winners, next+1) && s.choose(bounds, winners|1<<next, next+1)
	}
	schedule := make(Schedule, len(s.starts))
	for i, start := range s.starts {
		schedule[i] = times[i+1] - times[start.base] - start.offset
	}
	s.branches = append(s.branches, branch{schedule, s.index + 1, winners})
	return len(s.branches) <= s.budget
}
