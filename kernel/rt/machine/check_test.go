package machine

import "testing"

func TestEveryAssumptionHolds(t *testing.T) {
	if err := Check(); err != nil {
		t.Fatal(err)
	}
}
