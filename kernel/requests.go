package kernel

import (
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/wire"
)

// An object is the content of a message, or part of it.
type object = map[string]any

// answer serves any message but a cell that is to run.
func (k *kernel) answer(ch wire.Channel, request *wire.Message) {
	k.publishStatus(request, "busy")
	name, isRequest := strings.CutSuffix(request.Header.Type, "_request")
	reply, err := k.dispatch(ch, request)
	if err != nil {
		reply = errorReply(refusal(err))
	} else if reply != nil && reply["status"] == nil {
		reply["status"] = "ok"
	}
	if isRequest {
		k.server.Reply(ch, request, name+"_reply", reply)
	}
	k.publishStatus(request, "idle")
	if name == "shutdown" && isRequest && err == nil {
		k.quit()
	}
}

func (k *kernel) dispatch(ch wire.Channel, request *wire.Message) (object, error) {
	switch request.Header.Type {
	case "kernel_info_request":
		return kernelInfo(), nil
	case "interrupt_request":
		k.interrupt()
		return object{}, nil
	case "shutdown_request":
		return with(request, k.shutdown)
	case "comm_info_request":
		return object{"comms": object{}}, nil
	case "comm_open":
		return with(request, k.refuseComm)
	}
	if ch == wire.Shell {
		switch request.Header.Type {
		case "execute_request":
			return object{"status": "aborted"}, nil // with no execution_count, which would be shown as the cell's
		case "complete_request":
			return with(request, k.complete)
		case "inspect_request":
			return with(request, k.inspect)
		case "is_complete_request":
			return with(request, k.isComplete)
		case "history_request":
			return with(request, k.history.answer)
		}
	}
	return nil, fmt.Errorf("this kernel does not take %.80q on its %s channel", request.Header.Type, ch)
}

// with calls handle with the request's content.
func with[T any](request *wire.Message, handle func(*wire.Message, T) object) (object, error) {
	var content T
	if err := parse(request, &content); err != nil {
		return nil, err
	}
	return handle(request, content), nil
}

func parse(request *wire.Message, content any) error {
	if request.Refusal != nil {
		return request.Refusal
	}
	if err := json.Unmarshal(request.Content, content); err != nil {
		return fmt.Errorf("the request is malformed: %w", err)
	}
	return nil
}

func refusal(cause error) *eval.Failure {
	return &eval.Failure{Name: "refused", Message: cause.Error(), Traceback: []string{"refused: " + cause.Error()}}
}

func errorContent(f *eval.Failure) object {
	return object{"ename": f.Name, "evalue": f.Message, "traceback": append([]string{}, f.Traceback...)}
}

func errorReply(f *eval.Failure) object {
	reply := errorContent(f)
	reply["status"] = "error"
	return reply
}

// LanguageInfo describes the language of cells, as a notebook's metadata does.
func LanguageInfo() map[string]any {
	return object{
		"name":            "go",
		"version":         strings.TrimPrefix(runtime.Version(), "go"),
		"mimetype":        "text/x-go",
		"file_extension":  ".go",
		"codemirror_mode": "go",
		"pygments_lexer":  "go",
	}
}

func kernelInfo() object {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return object{
		"protocol_version":       wire.ProtocolVersion,
		"implementation":         "loopbook",
		"implementation_version": version,
		"language_info":          LanguageInfo(),
		"banner":                 "Loopbook " + version + " on " + runtime.Version() + ". Type %help to see what a cell can do.\n",
		"debugger":               false,
		"supported_features":     []string{},
		"help_links": []object{
			{"text": "Go's standard library", "url": "https://pkg.go.dev/std"},
			{"text": "The Go specification", "url": "https://go.dev/ref/spec"},
		},
	}
}

type shutdownRequest struct {
	Restart bool `json:"restart"`
}

func (k *kernel) shutdown(request *wire.Message, content shutdownRequest) object {
	reply := object{"status": "ok", "restart": content.Restart}
	k.server.Publish(request, "shutdown_reply", reply) // for the other clients
	return reply
}

type commOpen struct {
	ID string `json:"comm_id"`
}

// refuseComm tells the front end that the target does not exist, as the protocol asks.
func (k *kernel) refuseComm(request *wire.Message, content commOpen) object {
	k.server.Publish(request, "comm_close", object{"comm_id": content.ID, "data": object{}})
	return nil
}
