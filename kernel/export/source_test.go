package export

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/kernel/modules"
)

func TestRequirementsAreThoseOfGoMod(t *testing.T) {
	for name, copied := range map[string][]byte{"../../go.mod": requiredMod, "../../go.sum": requiredSum} {
		original, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(copied)) {
			if line = strings.TrimSpace(line); strings.Contains(line, " v") && !strings.Contains(string(original), line) {
				t.Errorf("%s lacks %q: run go generate ./kernel/export", name, line)
			}
		}
	}
}

func TestEveryModuleThatOurPackagesImportIsRequired(t *testing.T) {
	module, err := NewModule(Files{"main.go": []byte(`package main; import _ "` + ourModule + `/tutorial"`)}, modules.Requirements{})
	if err != nil {
		t.Fatal(err)
	}
	list := exec.Command("go", "list", "-deps", ".")
	list.Dir = t.TempDir()
	if err := module.Write(list.Dir); err != nil {
		t.Fatal(err)
	}
	if output, err := list.CombinedOutput(); err != nil {
		t.Errorf("%s\nRun go generate ./kernel/export", output)
	}
}
