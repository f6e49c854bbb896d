package lower

import (
	"crypto/sha256"
	"fmt"
	"go/types"
	"strings"

	"github.com/loopbook/loopbook/kernel/packages"
)

// Fingerprint identifies a type across checks, each of which makes its types
// anew. It changes if any declared type that t leads to has changed.
func Fingerprint(t types.Type) string {
	s := speller{seen: map[*types.TypeName]bool{}}
	s.spell(t)
	for i := 0; i < len(s.declared); i++ {
		s.WriteString("\n")
		s.spellParameters(s.declared[i].TypeParams())
		s.spell(s.declared[i].Underlying())
	}
	if len(s.declared) == 0 {
		return s.String()
	}
	sum := sha256.Sum256([]byte(s.String()))
	return fmt.Sprintf("%x", sum[:16])
}

// linkName spells a type as the compiler does in the name of an instance.
func linkName(t types.Type) string {
	var s speller
	s.spell(t)
	return s.String()
}

func argumentNames(args []types.Type) string {
	if len(args) == 0 {
		return ""
	}
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = linkName(arg)
	}
	return "[" + strings.Join(names, ",") + "]"
}

// A speller writes types without aliases or the names of parameters.
type speller struct {
	strings.Builder
	seen     map[*types.TypeName]bool // nil for a link name
	declared []*types.Named
}

func (s *speller) spell(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		s.WriteString(types.Typ[t.Kind()].String())
	case *types.Named:
		s.spellNamed(t)
	case *types.TypeParam:
		fmt.Fprint(s, "$", t.Index())
	case *types.Pointer:
		s.spellAfter("*", t.Elem())
	case *types.Slice:
		s.spellAfter("[]", t.Elem())
	case *types.Array:
		s.spellAfter(fmt.Sprintf("[%d]", t.Len()), t.Elem())
	case *types.Chan:
		s.spellAfter([]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()], t.Elem())
	case *types.Map:
		s.spellAfter("map[", t.Key())
		s.spellAfter("]", t.Elem())
	case *types.Signature:
		s.WriteString("func")
		s.spellSignature(t)
	case *types.Struct:
		s.spellBraces("struct", t.NumFields(), func(i int) { s.spellField(t.Field(i), t.Tag(i)) })
	case *types.Interface:
		s.spellInterface(t)
	case *types.Union:
		for term := range t.Terms() {
			s.spellAfter(fmt.Sprint("|", term.Tilde()), term.Type())
		}
	}
}

func (s *speller) spellAfter(prefix string, t types.Type) {
	s.WriteString(prefix)
	s.spell(t)
}

func (s *speller) spellNamed(t *types.Named) {
	obj := t.Obj()
	if obj.Pkg() != nil {
		s.WriteString(obj.Pkg().Path() + ".")
	}
	s.WriteString(obj.Name())
	if s.seen != nil && obj.Pkg() != nil && packages.Edition(obj.Pkg().Path()) > 0 {
		fmt.Fprint(s, "#", packages.Edition(obj.Pkg().Path()))
	}
	if s.seen != nil && isMain(obj.Pkg()) && !s.seen[obj] {
		s.seen[obj] = true
		s.declared = append(s.declared, t.Origin())
	}
	separator := "["
	for arg := range t.TypeArgs().Types() {
		s.spellAfter(separator, arg)
		separator = ","
	}
	if separator != "[" {
		s.WriteString("]")
	}
}

func isMain(pkg *types.Package) bool { return pkg != nil && pkg.Path() == "main" }

func (s *speller) spellParameters(list *types.TypeParamList) {
	for parameter := range list.TypeParams() {
		s.spellAfter("$", parameter.Constraint())
	}
}

func (s *speller) spellSignature(t *types.Signature) {
	s.spellParameters(t.TypeParams())
	s.spellTuple(t.Params(), t.Variadic())
	switch t.Results().Len() {
	case 0:
	case 1:
		s.spellAfter(" ", t.Results().At(0).Type())
	default:
		s.WriteString(" ")
		s.spellTuple(t.Results(), false)
	}
}

func (s *speller) spellTuple(tuple *types.Tuple, variadic bool) {
	s.WriteString("(")
	for i := range tuple.Len() {
		if i > 0 {
			s.WriteString(", ")
		}
		if slice, ok := tuple.At(i).Type().(*types.Slice); ok && variadic && i == tuple.Len()-1 {
			s.spellAfter("...", slice.Elem())
		} else {
			s.spell(tuple.At(i).Type())
		}
	}
	s.WriteString(")")
}

func (s *speller) spellBraces(keyword string, count int, spellPart func(int)) {
	s.WriteString(keyword + " {")
	for i := range count {
		if i > 0 {
			s.WriteString(";")
		}
		s.WriteString(" ")
		spellPart(i)
	}
	if count > 0 {
		s.WriteString(" ")
	}
	s.WriteString("}")
}

func (s *speller) spellField(field *types.Var, tag string) {
	if !field.Embedded() {
		s.WriteString(field.Id() + " ")
	} else if s.seen != nil {
		s.WriteString(field.Id() + "=") // an alias may have named it
	}
	s.spell(field.Type())
	if tag != "" {
		fmt.Fprintf(s, " %q", tag)
	}
}

func (s *speller) spellInterface(t *types.Interface) {
	s.spellBraces("interface", t.NumMethods(), func(i int) {
		s.WriteString(t.Method(i).Id())
		s.spellSignature(t.Method(i).Signature())
	})
	if !t.IsMethodSet() {
		for embedded := range t.EmbeddedTypes() {
			s.spellAfter("&", embedded)
		}
	}
}
