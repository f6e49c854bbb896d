package eval

// A listing is cells written out as one Go file. A file has one meaning for each name,
// so a later meaning takes its cell's number. A function that keeps its signature
// is one name with several bodies, since earlier callers get the latest:
//
//	In[1]: func f() int { return 1 }     func f_1() int { return 1 }
//	In[2]: func f() int { return 2 }     func f_2() int { return 2 }
//	                                     func f() int { if cellNow.Load() >= 2 { return f_2() }; return f_1() }

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/kernel/export"
	"github.com/loopbook/loopbook/kernel/lower"
	"github.com/loopbook/loopbook/kernel/packages"
)

const (
	mainFile = "main.go"
	testFile = "main_test.go"
)

type listing struct {
	// isOneCell says that nothing is defined twice, and that messages must give cell lines.
	isOneCell bool
	// These make the text of the two files. They wait until all cells are known.
	parts, testParts []func() string
	data             export.Files // for //go:embed
	notices          []string

	symbols       map[[2]string]*symbol // by key and fingerprint
	packages      map[[2]string]*symbol // by name and path
	blankImports  map[string]bool
	taken         map[string]bool
	reserved      map[string]*declaration // names that a new symbol must leave to these
	defining      [][]*symbol             // the variables of each statement that defines some
	redefining    map[string]bool         // the cells that give a function another body
	soughtMethods map[string]bool         // by type assertions
	spawner       *origin                 // the last cell that may start a goroutine
	// needsSupport says that the text calls a function of export.Support.
	needsSupport bool
}

// A symbol is one meaning of a name: a declaration's, or an imported package's.
type symbol struct {
	listing      *listing
	wanted, name string
	owner        *symbol // a method's type
	cell         *origin // that gave it this meaning
	pkg          *types.Package

	yields  bool // the name that it wants is another's
	written bool
	isUsed  bool // of a function: something names it
	bodies  []*body
	// isLocal holds for a variable until something outside its cell's statements uses it.
	isLocal bool
}

// A body is a function's text from some cell on, with nameMark for its name.
type body struct {
	cell *origin
	text string
	name string
}

// No Go source holds these marks.
const (
	nameMark    = "\x00"
	packageMark = "\uFEFF" // around the name of an import
)

func newListing() *listing {
	l := &listing{
		symbols: map[[2]string]*symbol{}, packages: map[[2]string]*symbol{}, data: export.Files{},
		blankImports: map[string]bool{}, taken: map[string]bool{}, redefining: map[string]bool{}, soughtMethods: map[string]bool{},
	}
	for _, name := range append(types.Universe.Names(), "main", "init", "cellNow", "showValue", "showResult", "showError", "mayPanic", "leftOut", "withArgs", "ownSource", "standalone") {
		l.taken[name] = true
	}
	for _, path := range []string{"fmt", "os", "reflect", "strings", "sync/atomic"} { // the support file's
		name := strings.TrimPrefix(path, "sync/")
		l.packageSymbol(name, types.NewPackage(path, name), nil).name, l.taken[name] = name, true
	}
	return l
}

func (o *origin) number() string { return cmp.Or(strings.Trim(o.name, "In[ ]"), "0") }

func (o *origin) index() int {
	n, _ := strconv.Atoi(o.number())
	return n
}

// unique takes a name in the package, or with "T." as scope among the methods of T.
func (l *listing) unique(scope, wanted string, cell *origin) string {
	name := wanted
	for suffix := "_"; l.taken[scope+name]; suffix += "_" {
		name = wanted + suffix + cell.number()
	}
	l.taken[scope+name] = true
	return name
}

func (s *symbol) scope() string {
	if s.owner == nil {
		return ""
	}
	return s.owner.String() + "."
}

func (s *symbol) String() string {
	if s.isLocal {
		return s.wanted
	}
	if s.name == "" && s.yields {
		s.name = s.listing.unique("", s.wanted+"_"+s.cell.number(), s.cell)
	} else if s.name == "" {
		s.name = s.listing.unique(s.scope(), s.wanted, s.cell)
	}
	if s.pkg != nil {
		return packageMark + s.name + packageMark
	}
	return s.name
}

func (l *listing) symbol(key, fingerprint string, made symbol) *symbol {
	id := [2]string{key, fingerprint}
	if l.symbols[id] == nil {
		made.listing, made.yields, l.symbols[id] = l, made.owner == nil && l.reserved[key] != nil, &made
	}
	return l.symbols[id]
}

func (l *listing) packageSymbol(name string, pkg *types.Package, cell *origin) *symbol {
	id := [2]string{name, pkg.Path()}
	if l.packages[id] == nil {
		l.packages[id] = &symbol{listing: l, wanted: name, pkg: pkg, cell: cell}
	}
	return l.packages[id]
}

func (l *listing) variableSymbol(v *types.Var, cell *origin) *symbol {
	return l.symbol(v.Name(), lower.Fingerprint(v.Type()), symbol{wanted: v.Name(), cell: cell, isLocal: true})
}

// declaredSymbol returns what key means once the change is made.
func (l *listing) declaredSymbol(c *change, key string) *symbol {
	fingerprint, made := c.meaningOf(c.lookup(key)).fingerprint, symbol{wanted: key, cell: c.origin}
	if typeName, isMethod := receiverOf(key); isMethod {
		made.wanted, made.owner = key[len(typeName)+1:], l.declaredSymbol(c, typeName)
		fingerprint, _, _ = strings.Cut(fingerprint, " version ") // a generic type has one method of the name
	}
	return l.symbol(key, fingerprint, made)
}

var markedName = regexp.MustCompile(nameMark + `(\d*)\.([\pL\pN_]+)`)

// spell writes a type with the names that it will have in the file.
func (l *listing) spell(c *change, t types.Type) func() string {
	var qualifiers []*symbol
	text := types.TypeString(t, func(pkg *types.Package) string {
		if pkg.Path() == "main" {
			return nameMark
		}
		qualifiers = append(qualifiers, l.packageSymbol(pkg.Name(), pkg, c.origin))
		return nameMark + strconv.Itoa(len(qualifiers)-1)
	})
	spelled, from := passage{source: text}, c.origin
	for _, at := range markedName.FindAllStringSubmatchIndex(text, -1) {
		name := text[at[4]:at[5]]
		i, err := strconv.Atoi(text[at[2]:at[3]])
		switch {
		case err == nil:
			spelled.replace(at[0], at[3], func() string {
				if !token.IsExported(name) || strings.Contains("/"+qualifiers[i].pkg.Path()+"/", "/internal/") {
					l.notice(from, "a variable that outlives it has the type %s.%s, which a program cannot name, so this one will not build. Give the variable an interface type", qualifiers[i].wanted, name)
				}
				return qualifiers[i].String()
			})
		case c.lookup(name) != nil:
			spelled.replace(at[0], at[1], l.declaredSymbol(c, name).String)
		default:
			spelled.replace(at[0], at[1], constant(name))
		}
	}
	return spelled.String
}

func (l *listing) notice(cell *origin, format string, args ...any) {
	if text := cell.name + ": " + fmt.Sprintf(format, args...); !slices.Contains(l.notices, text) {
		l.notices = append(l.notices, text)
	}
}

func (l *listing) add(part func() string) { l.parts = append(l.parts, part) }

var runsLoops = regexp.MustCompile(`/loopbook/(loop[/"]|tutorial")`)

// files returns package main. name is its chief file, and heading the comment above its package clause.
func (l *listing) files(name, heading string) export.Files {
	// A statement either defines all of its variables or assigns to all.
	for changed := true; changed; {
		changed = false
		for _, variables := range l.defining {
			for _, v := range variables {
				if v.isLocal && slices.ContainsFunc(variables, func(other *symbol) bool { return !other.isLocal }) {
					v.isLocal, changed = false, true
				}
			}
		}
	}
	files := maps.Clone(l.data)
	files[name] = l.file(heading, l.parts, l.blankImports)
	if runsLoops.Match(files[name]) {
		files["loops.go"] = export.Standalone(name) // it sorts before main.go, so its variables are initialised first
	}
	if joinLines(l.testParts) != "" {
		files[testFile] = l.file("", l.testParts, nil)
	}
	if l.needsSupport {
		files["notebook.go"] = export.Support()
	}
	return files
}

func joinLines(parts []func() string) string { return join(parts, "\n") }

func join(parts []func() string, separator string) string {
	var texts []string
	for _, part := range parts {
		if text := strings.TrimSpace(part()); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

// file imports the packages that its parts prove to name.
func (l *listing) file(heading string, parts []func() string, blankImports map[string]bool) []byte {
	text, imports := join(parts, "\n\n"), map[string]string{} // their paths, by their lines
	for path := range blankImports {
		imports["_ "+strconv.Quote(path)] = path
	}
	for _, s := range l.packages {
		if line := strconv.Quote(s.pkg.Path()); strings.Contains(text, packageMark+s.name+packageMark) {
			if s.name != s.pkg.Name() {
				line = s.name + " " + line
			}
			imports[line] = s.pkg.Path()
		}
	}
	groups := map[bool]string{}
	for _, line := range slices.Sorted(maps.Keys(imports)) {
		groups[packages.IsInBinary(imports[line]) && !packages.LooksLikeModule(imports[line])] += line + "\n"
	}
	heading += "package main\n\n"
	if len(imports) > 0 {
		heading += "import (\n" + strings.TrimSpace(groups[true]+"\n"+groups[false]) + "\n)\n\n"
	}
	return []byte(heading + strings.ReplaceAll(text, packageMark, "") + "\n")
}

// A passage is source text with changes, whose words are chosen when it is written.
type passage struct {
	source string
	edits  []edit
}

type edit struct {
	start, end int
	text       func() string
	applies    func() bool // nil for always
}

func constant(text string) func() string { return func() string { return text } }

func (p *passage) replace(start, end int, text func() string) {
	p.edits = append(p.edits, edit{start: start, end: end, text: text})
}

// part returns the text from start up to end. An edit within another is dropped.
func (p *passage) part(start, end int) string {
	slices.SortStableFunc(p.edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(min(a.end-a.start, 1), min(b.end-b.start, 1)), cmp.Compare(b.end, a.end))
	})
	var text strings.Builder
	for _, e := range p.edits {
		if e.start >= start && e.end <= end && (e.applies == nil || e.applies()) {
			text.WriteString(p.source[start:e.start] + e.text())
			start = e.end
		}
	}
	return text.String() + p.source[start:end]
}

func (p *passage) String() string { return p.part(0, len(p.source)) }
