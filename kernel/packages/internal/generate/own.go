package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"path"

	"golang.org/x/tools/go/packages"

	"github.com/loopbook/loopbook/kernel/packages/internal/comments"
	"github.com/loopbook/loopbook/kernel/packages/internal/omitted"
)

// writeOwn writes three files for each of Loopbook's packages in dirs: its
// table, its type data and its doc comments.
func writeOwn(dirs []string) error {
	var paths []string
	for _, dir := range dirs {
		paths = append(paths, module+dir)
	}
	listed, err := list(targets[0], paths...)
	for _, pkg := range listed {
		err = errors.Join(err, writeOwnPackage(pkg))
	}
	return err
}

func writeOwnPackage(pkg *packages.Package) error {
	name := path.Base(pkg.ID)
	if len(pkg.GoFiles) == 0 {
		return writeTables(name+".go", name+"Table", nil, nil)
	}
	checked, err := check(targets[0], pkg)
	if err != nil {
		return err
	}
	data, err := typeData(checked)
	if err != nil {
		return err
	}
	docs, err := json.MarshalIndent(docsOf(pkg), "", "\t")
	if err != nil {
		return err
	}
	t := tableOf(checked)
	t.fields += fmt.Sprintf("Data: &%sData,\nDocs: &%[1]sDocs,\n", name)
	if checked.Scope().Lookup("TypedSource") != nil {
		t.fields += fmt.Sprintf("Typed: &%s.TypedSource,\n", alias(pkg.PkgPath))
	}
	dataFile, docsFile := "data/"+name+".types", "data/"+name+".json"
	return errors.Join(
		writeFile(dataFile, []byte(data)),
		writeFile(docsFile, append(docs, '\n')),
		writeTables(name+".go", name+"Table", []table{t}, map[string]string{name + "Data": dataFile, name + "Docs": docsFile}),
	)
}

// docsOf returns the doc comments of pkg. Those of the module's internal types
// that it mentions come too, each after its package's path and a dot.
func docsOf(pkg *packages.Package) map[string]string {
	docs := comments.Of(pkg.Syntax)
	for _, name := range pkg.Types.Scope().Names() {
		alias, ok := pkg.Types.Scope().Lookup(name).Type().(*types.Alias)
		if !ok {
			continue
		}
		if named, ok := types.Unalias(alias).(*types.Named); ok && named.Obj().Pkg() != nil {
			if home := pkg.Imports[named.Obj().Pkg().Path()]; home != nil && omitted.Internal(home.PkgPath) {
				for key, doc := range comments.Of(home.Syntax) {
					docs[home.PkgPath+"."+key] = doc
				}
			}
		}
	}
	return docs
}
