package worker

import "errors"

// Main makes this process a worker that runs Go cells. See Serve.
func Main() error {
	return errors.New("this build has no evaluator")
}
