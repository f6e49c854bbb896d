// Package assist helps while a cell is being typed: it completes names and
// explains them. Its answers come from the type checker, which it shows as much
// of an unfinished cell as makes sense. Positions are byte offsets.
package assist

// A Context is what earlier cells have left. Its zero value is an empty notebook.
type Context struct {
	// Names returns every live name. Imports have the kind "module".
	Names func() []Name
	// Prelude returns Go source for those of names that are live, and all that
	// they depend on: imports, then declarations with their doc comments.
	// It has no package clause, and needs no function bodies.
	Prelude func(names []string) string
	// Magics are the commands that a line may hold, each with a sentence as its signature.
	Magics []Name
}

// A Name is something that could be typed.
type Name struct {
	Text      string
	Kind      string // "function", "variable", "constant", "type", "module", "property", "keyword" or "magic"
	Signature string
}

// A Completion offers replacements for the bytes from Start to End.
type Completion struct {
	Start, End int
	Matches    []Name
}

func (c Context) names() []Name {
	if c.Names == nil {
		return nil
	}
	return c.Names()
}

func (c Context) prelude(names []string) string {
	if c.Prelude == nil {
		return ""
	}
	return c.Prelude(names)
}
