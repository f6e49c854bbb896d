package install

import (
	"errors"
	"os"

	"github.com/loopbook/loopbook/internal/python"
)

func checkPython() Finding {
	const part = "python"
	version, program, err := python.Probe()
	missing, failed := errors.AsType[*python.MissingError](err)
	switch {
	case !failed:
		return Finding{Part: part, Health: Working, Detail: "Python " + version + ", " + program}
	case os.Getenv(python.Variable) != "":
		return Finding{part, Broken, missing.Cause(), "set " + python.Variable + " to a Python's program, or unset it"}
	}
	return Finding{part, Missing, missing.Cause(), "install Python; only " + python.Command + " cells need it, and under `loopbook lab` they use its Jupyter's"}
}
