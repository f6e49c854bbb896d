package lower

// Each value of go/ssa gets a register, and registers that are never live at
// once then share a variable.
//
//	t1 = a + b; t2 = t1 * 2; t3 = t2    r0 = r0 + r1; r0 = r0 * 2
//
// Each call must clear every variable of its function, and each copy is a step.

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/container/intsets"
)

// A register stands in a line's text as a mark, its number and an end mark.
const (
	readMark   = '\x01'
	writeMark  = '\x02'
	updateMark = '\x03' // both
	endMark    = '\x04'
)

type register struct {
	id        int
	layout    reflect.Type
	parameter bool

	conflicts intsets.Sparse
	merged    *register
	variable  int // from 1, in the order of the frame
}

func (r *register) marked(mark rune) string {
	return string(mark) + strconv.Itoa(r.id) + string(endMark)
}
func (r *register) String() string  { return r.marked(readMark) }
func (r *register) written() string { return r.marked(writeMark) }
func (r *register) updated() string { return r.marked(updateMark) }

func (r *register) root() *register {
	for r.merged != nil {
		r = r.merged
	}
	return r
}

func (r *register) name() string { return "r" + strconv.Itoa(r.root().variable-1) }

// A block is lines that run in order, with the blocks that can come next.
type block struct {
	label  string
	lines  []line
	next   []*block
	liveIn intsets.Sparse
	writes intsets.Sparse
}

type line struct {
	text     string
	to, from *register // if it only copies one to the other
	jump     *block    // if it is a goto
}

// registers are those of one function.
type registers []*register

func (rs *registers) add(layout reflect.Type) *register {
	r := &register{id: len(*rs), layout: layout}
	*rs = append(*rs, r)
	return r
}

// substitute replaces each register in text with what visit returns.
func (rs registers) substitute(text string, visit func(mark byte, r *register) string) string {
	var out strings.Builder
	for {
		start := strings.IndexFunc(text, func(r rune) bool { return r >= readMark && r <= updateMark })
		if start < 0 {
			return out.String() + text
		}
		end := start + strings.IndexByte(text[start:], endMark)
		id, _ := strconv.Atoi(text[start+1 : end]) // marked wrote it
		out.WriteString(text[:start])
		out.WriteString(visit(text[start], rs[id]))
		text = text[end+1:]
	}
}

func (rs registers) accesses(l line) (reads, writes []int) {
	rs.substitute(l.text, func(mark byte, r *register) string {
		if mark != writeMark {
			reads = append(reads, r.id)
		}
		if mark != readMark {
			writes = append(writes, r.id)
		}
		return ""
	})
	return reads, writes
}

// allocate numbers the variables, parameters first, and returns a register of each.
func (rs registers) allocate(blocks []*block) (variables []*register) {
	rs.findLive(blocks)
	used := rs.findConflicts(blocks)
	for _, b := range blocks {
		for _, l := range b.lines {
			if l.to != nil {
				rs.merge(l.from.root(), l.to.root())
			}
		}
	}
	byLayout := map[reflect.Type][]*register{}
	for _, r := range rs {
		if !r.parameter && !used.Has(r.id) {
			continue
		}
		if r = r.root(); r.variable != 0 || slices.ContainsFunc(byLayout[r.layout], func(v *register) bool { return rs.merge(v, r) }) {
			continue
		}
		variables, byLayout[r.layout] = append(variables, r), append(byLayout[r.layout], r)
		r.variable = len(variables)
	}
	return variables
}

func (rs registers) findLive(blocks []*block) {
	for _, b := range blocks {
		for _, l := range slices.Backward(b.lines) {
			reads, writes := rs.accesses(l)
			for _, id := range writes {
				b.writes.Insert(id)
				b.liveIn.Remove(id)
			}
			for _, id := range reads {
				b.liveIn.Insert(id)
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(blocks) {
			through := b.liveOut()
			through.DifferenceWith(&b.writes)
			if !through.SubsetOf(&b.liveIn) {
				b.liveIn.UnionWith(through)
				changed = true
			}
		}
	}
}

func (b *block) liveOut() *intsets.Sparse {
	live := new(intsets.Sparse)
	for _, next := range b.next {
		live.UnionWith(&next.liveIn)
	}
	return live
}

func (rs registers) findConflicts(blocks []*block) (used *intsets.Sparse) {
	used = new(intsets.Sparse)
	var ids []int
	for _, b := range blocks {
		live := b.liveOut()
		for _, l := range slices.Backward(b.lines) {
			reads, writes := rs.accesses(l)
			ids = live.AppendTo(append(ids[:0], writes...))
			for _, id := range writes {
				for _, other := range ids {
					if other != id && rs[other] != l.from && rs[other].layout == rs[id].layout {
						rs[id].conflicts.Insert(other)
						rs[other].conflicts.Insert(id)
					}
				}
				used.Insert(id)
				live.Remove(id)
			}
			for _, id := range reads {
				used.Insert(id)
				live.Insert(id)
			}
		}
	}
	return used
}

// merge makes two roots share a variable, if they can.
func (rs registers) merge(keep, other *register) bool {
	if keep == other {
		return true
	}
	if keep.layout != other.layout || keep.parameter && other.parameter || keep.conflicts.Has(other.id) {
		return false
	}
	if other.parameter {
		keep, other = other, keep
	}
	other.merged = keep
	keep.conflicts.UnionWith(&other.conflicts)
	for _, id := range other.conflicts.AppendTo(nil) {
		rs[id].root().conflicts.Insert(keep.id)
	}
	return true
}
