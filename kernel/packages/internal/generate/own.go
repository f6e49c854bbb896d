package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"golang.org/x/tools/go/packages"

	"github.com/loopbook/loopbook/kernel/packages/internal/comments"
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
	docs, err := json.MarshalIndent(comments.Of(pkg.Syntax), "", "\t")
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
