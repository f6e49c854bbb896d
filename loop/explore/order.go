package explore

import (
	"slices"
	"strings"
)

// maxCompared bounds the lines whose order a report works out: each is compared
// with each, in every order.
const maxCompared = 100

// A printed is one line of output. The second "tick" is another line than the first.
type printed struct {
	text string
	nth  int
}

func identify(lines []string) []printed {
	seen := make(map[string]int, len(lines))
	ids := make([]printed, len(lines))
	for i, text := range lines {
		ids[i] = printed{text, seen[text]}
		seen[text]++
	}
	return ids
}

// A precedence knows which lines come before which in all of some orders.
type precedence struct {
	lines     []printed // those that every order has, as the first order has them
	swapped   [][]bool  // for i < j: some order has line j before line i
	sometimes []string  // the lines that some order lacks
	clipped   bool      // there were more than maxCompared
}

func newPrecedence(orders []Order) *precedence {
	p := new(precedence)
	count := map[printed]int{}
	var all []printed
	for _, order := range orders {
		for _, id := range identify(order.Lines) {
			if count[id]++; count[id] == 1 {
				all = append(all, id)
			}
		}
	}
	index := map[printed]int{}
	for _, id := range all {
		switch {
		case count[id] < len(orders):
			p.sometimes = append(p.sometimes, id.text)
		case len(p.lines) == maxCompared:
			p.clipped = true
		default:
			index[id] = len(p.lines)
			p.lines = append(p.lines, id)
		}
	}
	for range p.lines {
		p.swapped = append(p.swapped, make([]bool, len(p.lines)))
	}
	for _, order := range orders {
		var earlier []int
		for _, id := range identify(order.Lines) {
			i, common := index[id]
			if !common {
				continue
			}
			for _, j := range earlier {
				p.swapped[i][j] = p.swapped[i][j] || j > i
			}
			earlier = append(earlier, i)
		}
	}
	return p
}

// chains returns sequences of lines that keep their order in every run. The
// first holds the lines that never change places with any other, with "…" where
// others come between. The rest are found among those others.
func (p *precedence) chains() [][]string {
	var spine []string
	var loose []int
	fixed := 0
	for i, id := range p.lines {
		switch {
		case !p.moves(i):
			spine = append(spine, id.text)
			fixed++
		case len(loose) == 0 || loose[len(loose)-1] != i-1:
			spine = append(spine, "…")
			fallthrough
		default:
			loose = append(loose, i)
		}
	}
	var chains [][]string
	if fixed > 0 && len(spine) > 1 {
		chains = append(chains, spine)
	}
	for {
		chain := p.longestChain(loose)
		if len(chain) < 2 {
			return chains
		}
		var texts []string
		for _, i := range chain {
			texts = append(texts, p.lines[i].text)
		}
		chains = append(chains, texts)
		loose = slices.DeleteFunc(loose, func(i int) bool { return slices.Contains(chain, i) })
	}
}

func (p *precedence) moves(i int) bool {
	for j := range p.lines {
		if p.swapped[min(i, j)][max(i, j)] {
			return true
		}
	}
	return false
}

// longestChain looks among lines, which ascend. Of two chains as long, it takes
// the one that ends first.
func (p *precedence) longestChain(lines []int) []int {
	var longest []int
	endingAt := make([][]int, len(lines))
	for b, j := range lines {
		var best []int
		for a, i := range lines[:b] {
			if !p.swapped[i][j] && len(endingAt[a]) > len(best) {
				best = endingAt[a]
			}
		}
		endingAt[b] = append(slices.Clip(best), j)
		if len(endingAt[b]) > len(longest) {
			longest = endingAt[b]
		}
	}
	return longest
}

func splitLines(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\n"), "\n")
}
