package assist

import (
	"fmt"
	"go/types"
	"strings"
)

func (v *view) qualifier(pkg *types.Package) string {
	if pkg == v.pkg {
		return ""
	}
	return pkg.Name()
}

func (v *view) typeString(t types.Type) string { return types.TypeString(t, v.qualifier) }

func (v *view) canSee(object types.Object) bool { return object.Exported() || object.Pkg() == v.pkg }

// nameOf describes object in a line of the completion menu.
func (v *view) nameOf(object types.Object) Name {
	name := Name{object.Name(), "variable", v.typeString(object.Type())}
	switch object := object.(type) {
	case *types.PkgName:
		name.Kind, name.Signature = "module", object.Imported().Path()
	case *types.Builtin:
		name.Kind, name.Signature = "function", "func"+builtinOf(object.Name()).signature
	case *types.Func:
		name.Kind = "function"
	case *types.Const, *types.Nil:
		name.Kind = "constant"
	case *types.TypeName:
		name.Kind = "type"
		switch underlying := object.Type().Underlying().(type) {
		case *types.Struct:
			name.Signature = "struct"
		case *types.Interface:
			name.Signature = "interface"
		default:
			name.Signature = v.typeString(underlying)
		}
	case *types.Var:
		if object.IsField() {
			name.Kind = "property"
		}
	}
	if strings.Contains(name.Signature, "invalid type") {
		name.Signature = ""
	}
	return name
}

// declaration writes object as Go would declare it, without what a cell cannot use.
func (v *view) declaration(object types.Object) string {
	switch object := object.(type) {
	case *types.PkgName:
		return fmt.Sprintf("package %s // import %q", object.Imported().Name(), object.Imported().Path())
	case *types.Builtin:
		return "func " + object.Name() + builtinOf(object.Name()).signature
	case *types.Const:
		return types.ObjectString(object, v.qualifier) + " = " + object.Val().String()
	case *types.TypeName:
		return v.typeDeclaration(object)
	}
	return types.ObjectString(object, v.qualifier)
}

func (v *view) typeDeclaration(object *types.TypeName) string {
	named, ok := object.Type().(*types.Named)
	if !ok {
		return types.ObjectString(object, v.qualifier)
	}
	var fields, methods string
	for _, method := range methodsOf(named) {
		if v.canSee(method) {
			methods += "\n\t" + method.Name() + strings.TrimPrefix(v.typeString(method.Type()), "func")
		}
	}
	header := "type " + v.typeString(named) + " "
	switch underlying := named.Underlying().(type) {
	case *types.Interface:
		if underlying.IsMethodSet() {
			return header + "interface {" + methods + "\n}"
		}
		return header + v.typeString(underlying)
	case *types.Struct:
		for field := range underlying.Fields() {
			switch {
			case !v.canSee(field):
			case field.Embedded():
				fields += "\n\t" + v.typeString(field.Type())
			default:
				fields += "\n\t" + field.Name() + " " + v.typeString(field.Type())
			}
		}
		if fields == "" && underlying.NumFields() > 0 {
			fields = "\n\t// private fields"
		}
		header += "struct {" + fields + "\n}"
	default:
		header += v.typeString(underlying)
	}
	if methods != "" {
		header += "\n\nMethods:" + methods
	}
	return header
}
