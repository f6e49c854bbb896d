package sim

import "slices"

// A vector is a vector clock: for each goroutine that it knows of, by ID, the latest
// epoch that happens before. It is sparse, since most goroutines never hear of each other.
type vector []moment

type moment struct {
	g     int32
	epoch uint32
}

func (v vector) find(id int32) (at int, found bool) {
	low, high := 0, len(v)
	for low < high {
		if middle := (low + high) / 2; v[middle].g < id {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(v) && v[low].g == id
}

func (v vector) knows(m moment) bool {
	at, found := v.find(m.g)
	return found && v[at].epoch >= m.epoch
}

// join adds what other knows to v, in place if it can.
func (v vector) join(other vector) vector {
	if len(v) == 0 {
		return append(v, other...)
	}
	at := 0
	for _, m := range other {
		if at == len(v) || v[at].g != m.g {
			ahead, found := v[at:].find(m.g)
			if at += ahead; !found {
				v = slices.Insert(v, at, m)
			}
		}
		v[at].epoch = max(v[at].epoch, m.epoch)
		at++
	}
	return v
}

// A stamp is one end of an edge of Go's happens-before relation.
type stamp struct {
	clock vector
	steps int
}

func (g *G) moment() moment { return moment{int32(g.ID), g.epoch} }

func (g *G) release() stamp { return g.releaseInto(stamp{}) }

// releaseInto adds to what s already stands for.
func (g *G) releaseInto(s stamp) stamp {
	r := g.run
	r.result.Cost += len(g.clock) / 16
	s = stamp{s.clock.join(g.clock), r.steps}
	if g.ID != ClockID {
		g.epoch++
		at, _ := g.clock.find(int32(g.ID))
		g.clock[at].epoch = g.epoch
	}
	return s
}

func (g *G) acquire(s stamp) {
	g.learn(s.clock)
	g.follow(s.steps)
}

func (g *G) learn(clock vector) {
	g.run.result.Cost += len(clock) / 16
	g.clock = g.clock.join(clock)
}
