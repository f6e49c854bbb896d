package install

import (
	"os/exec"
	"testing"
)

func TestOnWindowsAServerEndedByCtrlCHasNotFailed(t *testing.T) {
	const controlC = "-1073741510" // STATUS_CONTROL_C_EXIT
	for status, fails := range map[string]bool{"0": false, controlC: false, "1": true} {
		if err := become(exec.Command("cmd", "/c", "exit", status)); (err != nil) != fails {
			t.Errorf("exit status %s gave %v", status, err)
		}
	}
}
