package wire

import (
	"encoding/binary"
	"sync"
)

// rememberedMessages is how many of the latest signatures are sure to be known.
const rememberedMessages = 500_000

// A replayGuard remembers signatures, in two generations so that it stays bounded.
// Only verified signatures reach it, so a stranger cannot flush it.
type replayGuard struct {
	mu            sync.Mutex
	recent, older map[uint64]struct{}
}

func (g *replayGuard) firstUse(signature []byte) bool {
	key := binary.LittleEndian.Uint64(signature)
	g.mu.Lock()
	defer g.mu.Unlock()
	_, recent := g.recent[key]
	_, older := g.older[key]
	if recent || older {
		return false
	}
	if g.recent == nil || len(g.recent) == rememberedMessages {
		g.older, g.recent = g.recent, map[uint64]struct{}{}
	}
	g.recent[key] = struct{}{}
	return true
}
