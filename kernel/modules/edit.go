package modules

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// Edit lets edit change the go.mod and go.sum in a scratch folder, and returns what they then hold.
func (r Requirements) Edit(folder string, edit func(scratch string) error) (Requirements, error) {
	r = r.current(folder)
	file, err := modfile.Parse(filepath.Join(r.Root, "go.mod"), []byte(r.GoMod), nil)
	if err != nil {
		return r, err
	}
	for _, replace := range file.Replace {
		if to := replace.New; to.Version == "" && !filepath.IsAbs(to.Path) {
			_ = file.AddReplace(replace.Old.Path, replace.Old.Version, filepath.Join(r.Root, to.Path), "") // it has no error
		}
	}
	r.GoMod = string(modfile.Format(file.Syntax))
	return r.inScratch(edit)
}

// inScratch writes out go.mod and go.sum for use, and reads them back.
func (r Requirements) inScratch(use func(scratch string) error) (Requirements, error) {
	scratch, err := os.MkdirTemp("", "loopbook-import-")
	if err != nil {
		return r, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	goMod, goSum := filepath.Join(scratch, "go.mod"), filepath.Join(scratch, "go.sum")
	if err := errors.Join(os.WriteFile(goMod, []byte(r.GoMod), 0o600), os.WriteFile(goSum, []byte(r.GoSum), 0o600)); err != nil {
		return r, err
	}
	if err := use(scratch); err != nil {
		return r, err
	}
	modText, err := os.ReadFile(goMod)
	sumText, _ := os.ReadFile(goSum) // go mod tidy removes an empty one
	return Requirements{r.Root, r.Original, string(modText), string(sumText)}, err
}
