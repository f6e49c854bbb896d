package lower

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomBlocks writes every register in the first block, and then uses them at random.
func randomBlocks(r *rand.Rand) (rs registers, blocks []*block) {
	for range 6 {
		blocks = append(blocks, new(block))
	}
	for range 8 {
		blocks[0].lines = append(blocks[0].lines, line{text: rs.add(intLayout).written()})
	}
	for _, b := range blocks {
		b.next = []*block{blocks[1+r.IntN(5)], blocks[1+r.IntN(5)]}
		for range r.IntN(6) {
			to, from, other := rs[r.IntN(len(rs))], rs[r.IntN(len(rs))], rs[r.IntN(len(rs))]
			b.lines = append(b.lines, []line{
				{text: to.written() + from.String(), to: to, from: from},
				{text: to.written() + from.String() + other.String()},
				{text: to.updated()},
				{text: to.written()},
			}[r.IntN(4)])
		}
	}
	return rs, blocks
}

// valuesRead takes a random path. Each line but a copy writes a value that no other has.
func valuesRead(rs registers, b *block, r *rand.Rand, place func(*register) int) (read []int) {
	memory, latest := map[int]int{}, 0
	for range 30 {
		for _, l := range b.lines {
			reads, writes := rs.accesses(l)
			for _, id := range reads {
				read = append(read, memory[place(rs[id])])
			}
			latest++
			value := latest
			if l.from != nil {
				value = memory[place(l.from)]
			}
			memory[place(rs[writes[0]])] = value
		}
		b = b.next[r.IntN(2)]
	}
	return read
}

func TestSharedVariablesKeepTheirValues(t *testing.T) {
	saved := 0
	for seed := range uint64(500) {
		random := func() *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }
		rs, blocks := randomBlocks(random())
		saved += len(rs) - len(rs.allocate(blocks))
		apart := valuesRead(rs, blocks[0], random(), func(r *register) int { return r.id })
		shared := valuesRead(rs, blocks[0], random(), func(r *register) int { return r.root().variable })
		if !slices.Equal(apart, shared) {
			t.Fatalf("seed %d: read %v, want %v", seed, shared, apart)
		}
	}
	if saved == 0 {
		t.Error("no two registers ever shared a variable")
	}
}
