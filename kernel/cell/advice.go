package cell

import (
	"go/token"
	"regexp"
	"strings"
	"sync"
)

// Advice recognises a habit from another language, or damage from a word
// processor, on the line of the first syntax error. It returns where that is,
// and a message that shows the Go way.
func Advice(source string) (offset int, message string, ok bool) {
	at, failed := firstError(source)
	if !failed {
		return 0, "", false
	}
	start := strings.LastIndexByte(source[:at], '\n') + 1
	line, _, _ := strings.Cut(withoutText(source)[start:], "\n")
	for _, habit := range habits() {
		if match := habit.pattern.FindStringSubmatchIndex(line); match != nil {
			return start + match[2], habit.message, true
		}
	}
	return 0, "", false
}

// withoutText blanks comments and the insides of literals, and keeps offsets.
func withoutText(source string) string {
	code := []byte(source)
	for _, t := range Scan(source) {
		switch t.Kind {
		case token.COMMENT:
			blank(code[t.Start:t.End])
		case token.STRING:
			blank(code[t.Start+1 : max(t.End-1, t.Start+1)])
		}
	}
	return string(code)
}

// A habit's pattern matches one line. Its first group is the place to point at.
type habit struct {
	pattern *regexp.Regexp
	message string
}

// The first that matches wins.
var habits = sync.OnceValue(func() []habit {
	const (
		start   = `(?:^|[{};])\s*` // of a statement
		operand = `\s+[\pL_\d"]`
	)
	var all []habit
	add := func(pattern, message string) { all = append(all, habit{regexp.MustCompile(pattern), message}) }

	add(`^\s*(#)`, "a Go comment starts with //, not #")
	add(`^\s*([!%](?:pip|conda|ls|cd|go)\b)`, "a command cannot stand inside a Go statement or declaration: give it a line between them")
	add(`^\s*(>>>)`, "this is a prompt, not code: remove it")
	add(`^\s*(\$) ?[\pL./]`, "this is a shell's prompt, not code. A line for the shell begins with !, as in !go version")
	add(`^(go) (?:get|install|run|build|test|vet|mod|version|env|doc|list)(?:\s+[\pL.-]|\s*$)`,
		"this is for the shell, and such a line begins with !, as in !go version. To use a module, just import it")
	add(`^(%)\s+\pL`, "a command has no space after its %, as in %help")
	add(`([“”„‟«»])`, `curly quotes are not Go: write straight ones, as in "text"`)
	add(`([‘’‚])`, `curly quotes are not Go: write straight ones, as in "text" or 'x'`)

	add(`\b(async)\s+(?:with|for)\b`, "Go has no async with or async for: call t.Await where the task should wait, and clean up with defer")
	add(`\b(async)\s+(?:def|func|function|fn)\b`, "Go has no async keyword. A coroutine is a function that takes its task: func ping(t *loop.Task) error { ... }")
	add(`\b(await)`+operand, "Go has no await keyword. Inside a coroutine write t.Await(loop.Sleep(time.Second)); outside one, loop.Run(ping)")
	add(start+`(def|function|fn)\s+[\pL_][\pL_\d]*\s*\(`, "a Go function starts with func and has typed parameters: func add(a, b int) int { return a + b }")
	add(`(?:^|[{};=])\s*(yield)\s+(?:[\d"]|[\pL_][\pL_\d]*(?:[^(\pL_\d]|$)|[\pL_]+\(.*\)\s*$)`,
		"yield is no keyword in Go, but a function that a generator is given: func count(yield func(int) bool) { yield(1) }")
	add(`^\s*(import)\s+asyncio\b`, "Go has no asyncio. Its part is played by the package loop, which needs no import: loop.Run(loop.Gather(ping, pong)). "+
		"To run this cell as Python, make %%python its first line")
	add(`^\s*(from\s+\S+\s+import\b|import\s+[\pL_][\pL_\d./, ]*$)`, `Go imports whole packages, by a quoted path: import "math/rand". Here the standard library needs no import`)
	add(`^\s*(class)\s+\S+.*[:{]\s*$`, "Go has no classes. Declare a type, then its methods: type Task struct{ name string }; func (t *Task) Run() { ... }")
	add(`^\s*(@)\pL`, "Go has no decorators: pass the function to its wrapper, as in f = wrap(f)")

	add(start+`(while)\b[^=]`, "Go's only loop is for: for n > 0 { ... }, or for { ... } to go on for ever")
	add(`\bfor\b[^{;]*\s(in|of)\s`, "Go loops over things with range: for i := range 10 { ... }, or for _, x := range items { ... }")
	add(start+`(elif)\b`, "Go writes elif as } else if x > 0 {")
	add(start+`(try\s*[:{]|except\b.*:|catch\s*[({]|finally\s*[:{])`, "Go has no exceptions. A function returns an error: if err := f(); err != nil { ... }. Clean up with defer")
	add(start+`(raise|throw)`+operand, `Go has no exceptions. Return an error: return errors.New("what went wrong")`)
	add(start+`(with)\s.*:\s*$`, "Go has no with statement. Clean up with defer: defer f.Close()")
	add(start+`(assert)`+operand, `Go has no assert: if got != want { panic("what went wrong") }`)
	add(start+`(let)`+operand, "Go declares a variable with := or var: x := 1")
	add(start+`(int|float|double|bool|string|String)\s+[\pL_][\pL_\d]*\s*=`, "Go puts the type after the name: var x int = 1, or just x := 1")
	add(`(\blambda\b[^:=]*:[^=]|=>)`, "Go writes a function value in full: func(x int) int { return x + 1 }")
	add(`[\pL_\d)\]"]\s+(and|or)\s+[^=:\s]`, "Go writes and, or and not as &&, || and !")
	add(`\b(not)`+operand, "Go writes and, or and not as &&, || and !")
	add(`^\s*(?:if|else|for)\b[^{]*(:)\s*$`, "a Go block goes in braces, with no colon: if x > 0 { ... }")
	add(`\b(f)["']`, `Go has no f-strings: fmt.Sprintf("%v items", n)`)
	add(`(""")`, "Go writes a string of several lines between backquotes: `like this`")
	add(`(?:^|[\s(,=\[{:+])('(?:[^'\\][^']+|\\[nt][^']+|)')`, `single quotes hold one character in Go. Write a string in double quotes: "text"`)
	add(`\s(\?)\s.*:`, "Go has no ?: operator: use if and else")
	add(`\s(#)\s`, "a Go comment starts with //, not #")

	add(`^\s*(else)\b`, "else goes on the line of the closing brace: } else {")
	add(`^\s*(\{)\s*$`, "an opening brace goes at the end of the line before, as in func f() {")
	add(`^\s+(func)\s+[\pL_][\pL_\d]*\(.*\{\s*$`, "a named function cannot stand inside another, or before a missing }. Move it out, or write name := func() { ... }")
	add(`([–—−])`, "this dash is not Go's minus sign: write -")
	add(`(…)`, "this is one character: Go wants three dots, ...")
	add(`([\x{FF01}-\x{FF5E}。、])`, "this is a full-width character: Go wants the plain ASCII one")
	return all
})
