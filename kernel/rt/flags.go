package rt

import (
	"errors"
	"flag"
	"os"
	"reflect"
	"slices"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

var commandLine = flag.CommandLine

// flagDefiners returns replacements for flag.Int, (*flag.FlagSet).Int and their
// like, which let a cell define a flag again.
func flagDefiners() map[string]any {
	definers := map[string]any{}
	text := reflect.TypeFor[string]()
	for method := range reflect.TypeFor[*flag.FlagSet]().Methods() {
		// They are the methods that take both a name and a usage, but for Set.
		in, out := slices.Collect(method.Type.Ins()), slices.Collect(method.Type.Outs())
		name := slices.Index(in, text)
		if name < 0 || !slices.Contains(in[name+1:], text) || method.Name == "Set" {
			continue
		}
		define := func(args []reflect.Value) []reflect.Value {
			claimFlag(args[0].Interface().(*flag.FlagSet), args[name].String())
			return method.Func.Call(args)
		}
		definers["(*flag.FlagSet)."+method.Name] = reflect.MakeFunc(method.Type, define).Interface()
		definers["flag."+method.Name] = reflect.MakeFunc(reflect.FuncOf(in[1:], out, false), func(args []reflect.Value) []reflect.Value {
			return define(append([]reflect.Value{reflect.ValueOf(flag.CommandLine)}, args...))
		}).Interface()
	}
	return definers
}

func claimFlag(set *flag.FlagSet, name string) {
	claim(entryOf(set, name), set == commandLine, func() { machine.RemoveFlag(set, name) })
}

// parseFlags ends the cell where Parse would end the process.
func parseFlags(set *flag.FlagSet, arguments []string) error {
	if set.Output() == stderr { // or the usage could arrive after the cell's end
		set.SetOutput(Stderr())
		defer set.SetOutput(nil)
	}
	if set.ErrorHandling() != flag.ExitOnError {
		return set.Parse(arguments)
	}
	set.Init(set.Name(), flag.ContinueOnError)
	defer set.Init(set.Name(), flag.ExitOnError)
	if err := set.Parse(arguments); errors.Is(err, flag.ErrHelp) {
		exit(0)
	} else if err != nil {
		exit(2)
	}
	return nil
}

func parseCommandLine() { _ = parseFlags(flag.CommandLine, os.Args[1:]) }
