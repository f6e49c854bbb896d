package worker

import "github.com/loopbook/loopbook/kernel/eval"

// Main makes this process a worker that runs Go cells. See Serve.
func Main() error {
	return Serve(func(config eval.Config) Evaluator { return eval.New(config) })
}
