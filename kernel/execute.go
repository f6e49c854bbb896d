package kernel

import (
	"errors"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/wire"
	"github.com/loopbook/loopbook/kernel/worker"
)

type executeRequest struct {
	Code            string            `json:"code"`
	Silent          bool              `json:"silent"`
	StoreHistory    bool              `json:"store_history"`
	UserExpressions map[string]string `json:"user_expressions"`
	AllowStdin      bool              `json:"allow_stdin"`
	StopOnError     bool              `json:"stop_on_error"`
}

func (k *kernel) execute(request *wire.Message) {
	content := executeRequest{StoreHistory: true, StopOnError: true}
	stopped := make(chan struct{})
	k.setRunning(stopped)

	var outcome eval.Outcome
	if err := parse(request, &content); err != nil {
		k.publishStatus(request, "busy")
		outcome.Failure = refusal(err)
	} else {
		outcome = k.runCell(request, content, stopped)
	}

	reply := object{"status": "ok", "payload": []object{}}
	if outcome.Replacement != "" {
		reply["payload"] = []object{{"source": "set_next_input", "text": outcome.Replacement, "replace": true}}
	}
	if failure := outcome.Failure; failure == nil {
		reply["user_expressions"] = k.evaluate(content.UserExpressions, stopped)
	} else {
		reply = errorReply(failure)
		if !content.Silent {
			k.server.Publish(request, "error", errorContent(failure))
			if content.StopOnError {
				k.backlog.doomQueued()
			}
		}
	}
	reply["execution_count"] = k.count
	k.setRunning(nil)
	k.server.Reply(wire.Shell, request, "execute_reply", reply)
	k.publishStatus(request, "idle")
}

func (k *kernel) setRunning(stopped chan struct{}) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.stopped = stopped
}

// runCell publishes all of a cell's messages up to its error.
func (k *kernel) runCell(request *wire.Message, content executeRequest, stopped <-chan struct{}) eval.Outcome {
	// A client that sees "busy" may press Stop at once, so Started publishes it.
	job := worker.Job{Cell: eval.Cell{Source: content.Code}, Stopped: stopped, Started: func() { k.publishStatus(request, "busy") }}
	if content.Silent {
		return k.supervisor.Execute(job)
	}
	if content.StoreHistory {
		k.count++
		job.Cell.Number = k.count
	}
	previous, output := k.output, newCellOutput(iopub{k.server, request, stopped}, k.outputLimit)
	k.output, job.Output = output, output
	job.Started = func() {
		if previous != nil {
			previous.flush()
		}
		k.publishStatus(request, "busy")
		k.server.Publish(request, "execute_input", object{"code": content.Code, "execution_count": k.count})
	}
	if content.AllowStdin {
		job.ReadLine = func(cancel <-chan struct{}) (string, error) {
			output.flush()
			return k.readLine(request, cancel)
		}
	}

	outcome := k.supervisor.Execute(job)
	output.finish()
	if f := outcome.Failure; f != nil && f.Missing != nil && k.advise != nil {
		f.Traceback = append(f.Traceback, k.advise(content.Code, f.Missing)...)
	}
	text, _ := outcome.Value["text/plain"].(string)
	if len(text) > k.outputLimit {
		text = abridge(text, k.outputLimit)
		outcome.Value["text/plain"] = text
	}
	if outcome.Value != nil {
		k.server.Publish(request, "execute_result", object{"execution_count": k.count, "data": outcome.Value, "metadata": object{}})
	}
	if content.StoreHistory {
		k.history.add(k.count, content.Code, text)
	}
	return outcome
}

// evaluate runs the expressions that a front end sends along with a cell.
func (k *kernel) evaluate(expressions map[string]string, stopped <-chan struct{}) object {
	results := object{}
	for _, name := range slices.Sorted(maps.Keys(expressions)) {
		outcome := k.supervisor.Execute(worker.Job{Cell: eval.Cell{Source: expressions[name]}, Stopped: stopped})
		if outcome.Failure != nil {
			results[name] = errorReply(outcome.Failure)
			continue
		}
		if outcome.Value == nil {
			outcome.Value = object{"text/plain": ""}
		}
		results[name] = object{"status": "ok", "data": outcome.Value, "metadata": object{}}
	}
	return results
}

// endOfInput is what Jupyter's console sends for Ctrl+D.
const endOfInput = "\x04"

// readLine prompts in the front end that sent request.
func (k *kernel) readLine(request *wire.Message, cancel <-chan struct{}) (string, error) {
	asked := time.Now()
	id, ok := k.server.Ask(request, "input_request", object{"prompt": "", "password": false}, cancel)
	if !ok {
		return "", errors.New("the client has no stdin channel")
	}
	for {
		select {
		case <-cancel:
			return "", io.EOF
		case m := <-k.server.Inbox(wire.Stdin):
			// An answer to a prompt that was stopped is not for us. jupyter_client names no parent.
			if m.Header.Type != "input_reply" || m.Received.Before(asked) || m.ParentID != id && m.ParentID != "" {
				continue
			}
			var answer struct {
				Value string `json:"value"`
			}
			if err := parse(m, &answer); err != nil || answer.Value == endOfInput {
				return "", io.EOF
			}
			return answer.Value, nil
		}
	}
}
