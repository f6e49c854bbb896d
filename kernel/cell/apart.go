package cell

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
)

var (
	anyName = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
	// The parser cannot tell a map's key from a struct's field, so Uses has neither.
	keyName   = regexp.MustCompile(`([\pL_][\pL\pN_]*)\s*:[^=]`)
	codeSpan  = regexp.MustCompile("`[^`]+`")
	dotImport = regexp.MustCompile(`\.\s*"`)
)

// StandsApart reports whether source takes no name from the other cells, and gives none
// to them or to the code that prose quotes. In doubt, it does not.
func StandsApart(source string, others, prose []string) bool {
	if commands, _ := Commands(source, LooksLikeGo); len(commands) > 0 {
		return false
	}
	own := namesGiven(source)
	uses := []string{"."}
	for _, p := range Pieces(source) {
		uses = append(uses, p.Uses...)
	}
	for _, key := range keyName.FindAllStringSubmatch(source, -1) {
		uses = append(uses, key[1])
	}
	// Its own texts are for the learner: a solution is a cell, and a hint may quote code.
	r := read(source)
	for i, t := range r.code {
		if text, _ := r.literal(i); t.Kind == token.STRING && HandIns(text) != nil {
			others = append(slices.Clip(others), text)
		} else if t.Kind == token.STRING {
			prose = append(slices.Clip(prose), text)
		}
	}
	isOwn := func(name string) bool { return name != "_" && slices.Contains(own, name) }
	for _, other := range others {
		theirs := namesGiven(other)
		takes := func(name string) bool { return slices.Contains(uses, name) && !isOwn(name) }
		gives := func(name string) bool { return isOwn(name) && !slices.Contains(theirs, name) }
		if slices.ContainsFunc(theirs, takes) || slices.ContainsFunc(anyName.FindAllString(other, -1), gives) {
			return false
		}
	}
	quoted := strings.Join(codeSpan.FindAllString(strings.Join(prose, "\n"), -1), " ")
	return !isOwn(".") && !slices.ContainsFunc(anyName.FindAllString(quoted, -1), isOwn) &&
		!slices.ContainsFunc(own, func(name string) bool { // a method of another cell's type
			receiver, _, isMethod := strings.Cut(name, ".")
			return isMethod && !isOwn(receiver)
		})
}

// namesGiven returns what source declares, and each name that its imports may give: "." stands for any.
func namesGiven(source string) []string {
	names := Declares(source)
	_, source = Commands(source, LooksLikeGo)
	for _, p := range Pieces(source) {
		if p.Kind != Import {
			continue
		}
		names = append(names, anyName.FindAllString(strings.TrimPrefix(p.Text, "import"), -1)...)
		if dotImport.MatchString(p.Text) {
			names = append(names, ".")
		}
	}
	return names
}
