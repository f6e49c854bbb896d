package modules

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/packages"
)

const listedFields = "ImportPath,Name,Dir,Standard,GoFiles,CgoFiles,SFiles,Imports,Module,Error"

// A listed is a package as go list describes it.
type listed struct {
	ImportPath, Name, Dir              string
	Standard                           bool
	GoFiles, CgoFiles, SFiles, Imports []string
	Module                             module
	Error                              *struct{ Pos, Err string }
}

type module struct {
	Path, Version, GoVersion string
	Replace                  *module
}

// readListings reads the output of go list -deps, whose last package is the one asked for.
func readListings(output []byte) (*Resolution, error) {
	found, needed := &Resolution{}, map[string]bool{}
	var all []listed
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("reading what go list printed: %w", err)
		}
		all, found.Path = append(all, p), p.ImportPath
	}
	needed[found.Path] = true
	for _, p := range slices.Backward(all) {
		if !needed[p.ImportPath] || p.Standard || packages.IsInBinary(p.ImportPath) {
			continue
		}
		err := p.refusal()
		if err != nil && p.ImportPath != found.Path {
			err = fmt.Errorf("package %s needs %s: %w", found.Path, p.ImportPath, err)
		}
		if err != nil && (p.Error != nil || p.CgoFiles == nil && p.SFiles == nil) {
			return nil, cmp.Or(found.Refusal, err)
		}
		found.Refusal = cmp.Or(found.Refusal, err)
		for _, path := range p.Imports {
			needed[path] = true
		}
		version := p.Module.Version
		if p.Module.Replace != nil {
			version = p.Module.Replace.Version
		}
		found.Listings = append(found.Listings, packages.Listing{
			Path: p.ImportPath, Dir: p.Dir, Files: slices.Concat(p.GoFiles, p.CgoFiles), GoVersion: p.Module.GoVersion, Module: p.Module.Path, Version: version,
		})
	}
	slices.Reverse(found.Listings)
	return found, nil
}

// refusal says why the package cannot be interpreted, or returns nil.
func (p listed) refusal() error {
	switch {
	case packages.NeedsGonb(p.ImportPath), p.Error != nil && strings.Contains(p.Error.Err, " is not in std"):
		return packages.Refusal(p.ImportPath)
	case p.Error != nil && p.Dir != "":
		return fmt.Errorf("package %s cannot be imported:\n\t%s", p.ImportPath, indent(strings.TrimPrefix(p.Error.Pos+": "+p.Error.Err, ": ")))
	case p.Error != nil:
		return notFound{fmt.Errorf("package %s was not found. Check its path and the network. The go command says:\n\t%s", p.ImportPath, indent(p.Error.Err))}
	case p.CgoFiles != nil:
		return fmt.Errorf("package %s uses cgo (%s), which cannot be interpreted. %s", p.ImportPath, p.CgoFiles[0], packages.UseTheCompiler)
	case p.SFiles != nil:
		return fmt.Errorf("package %s uses assembly (%s), which cannot be interpreted. %s", p.ImportPath, p.SFiles[0], packages.UseTheCompiler)
	case p.Name == "main":
		return fmt.Errorf("package %s is a program, not an importable package", p.ImportPath)
	case p.GoFiles == nil:
		return fmt.Errorf("package %s has only test files", p.ImportPath)
	}
	return nil
}
