package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/packages/internal/omitted"
)

// A library is the standard library as one target sees it, by import path.
type library struct {
	tables map[string]table
	data   map[string]string
}

// writeStd writes what all targets share, then what is left for each.
func writeStd() error {
	if !strings.HasPrefix(runtime.Version(), "go1.26") {
		return errors.New("every build must have the library that cells see, so it comes from Go 1.26: run make generate")
	}
	var tables []map[string]table
	var data []map[string]string
	for _, t := range targets {
		lib, err := loadStd(t)
		if err != nil {
			return err
		}
		tables, data = append(tables, lib.tables), append(data, lib.data)
	}
	if err := writeLibrary("std", "std", library{takeShared(tables), takeShared(data)}); err != nil {
		return err
	}
	for i, t := range targets {
		if err := writeLibrary("std_"+t.String(), "stdOfTarget", library{tables[i], data[i]}); err != nil {
			return err
		}
	}
	return nil
}

func loadStd(t target) (library, error) {
	lib := library{map[string]table{}, map[string]string{}}
	listed, err := list(t, "std")
	if err != nil {
		return lib, err
	}
	for _, pkg := range listed {
		path := pkg.PkgPath
		if path == "unsafe" || omitted.Internal(path) || omitted.Reason(path) != "" || strings.HasPrefix(path, "vendor/") {
			continue
		}
		checked, err := check(t, pkg)
		if err != nil {
			return lib, err
		}
		lib.tables[path] = tableOf(checked)
		if lib.data[path], err = typeData(checked); err != nil {
			return lib, err
		}
	}
	return lib, nil
}

// takeShared moves the entries on which all agree into a map of their own.
func takeShared[V comparable](all []map[string]V) map[string]V {
	shared := map[string]V{}
	for key, value := range all[0] {
		if !slices.ContainsFunc(all, func(m map[string]V) bool { return m[key] != value }) {
			shared[key] = value
			for _, m := range all {
				delete(m, key)
			}
		}
	}
	return shared
}

func writeLibrary(name, variable string, lib library) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, path := range slices.Sorted(maps.Keys(lib.data)) {
		w, err := archive.Create(path + ".types")
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, lib.data[path]); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	dataFile := "data/" + name + ".zip"
	if err := writeFile(dataFile, packed.Bytes()); err != nil {
		return err
	}
	var tables []table
	for _, path := range slices.Sorted(maps.Keys(lib.tables)) {
		tables = append(tables, lib.tables[path])
	}
	return writeTables(name+".go", variable, tables, map[string]string{variable + "Data": dataFile})
}
