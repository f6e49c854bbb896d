package notebook

import (
	"fmt"
	"slices"
	"strings"
)

// goKernels are the names of the kernelspecs that run Go.
var goKernels = []string{"loopbook", "gonb", "gophernotes"}

// foreignLanguage names the notebook's language, or its kernel, if that is not
// Go. It is not certain of a language_info that no kernel wrote: VS Code puts
// Python there in any new notebook.
func (n *Notebook) foreignLanguage() (name string, certain bool) {
	text := func(section, key string) string {
		value, _ := lookup(n.root, "metadata", section, key).(string)
		return value
	}
	kernel := text("kernelspec", "name")
	switch {
	case text("kernelspec", "language") != "":
		name, certain = text("kernelspec", "language"), true
	case slices.Contains(goKernels, strings.ToLower(kernel)):
		name = "go"
	case text("language_info", "name") != "":
		name, certain = text("language_info", "name"), kernel != "" || text("language_info", "version") != ""
	default:
		name, certain = kernel, kernel != ""
	}
	if strings.EqualFold(name, "go") {
		return "", false
	}
	return name, certain
}

// IsGo reports whether the notebook may be Go.
func (n *Notebook) IsGo() bool {
	_, foreign := n.foreignLanguage()
	return !foreign
}

func (n *Notebook) notGo(language string) error {
	return fmt.Errorf("%s is a %.40q notebook; if its cells are Go, choose the kernel Go (Loopbook) in Jupyter and save it", n.Path, language)
}

// setLanguage records what Lab would on connecting to the kernel.
func (n *Notebook) setLanguage(info object) {
	metadata := member(n.root, "metadata")
	metadata["language_info"] = info
	if metadata["kernelspec"] == nil {
		metadata["kernelspec"] = object{"name": "loopbook", "display_name": "Go (Loopbook)", "language": "go"}
	}
}
