// Bench measures Loopbook's kernel beside others, in one run and with one client.
//
//	bench [-only REGEXP] [KERNELSPEC...]
//
// It takes ipykernel, xeus-python and any further kernels from the jupyter on
// PATH, and Loopbook from $LOOPBOOK. See docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"strings"
	"text/tabwriter"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	only := flag.String("only", "", "run only the trials whose name matches this `regexp`")
	alone := flag.Bool("alone", false, "measure Loopbook without its peers")
	flag.Parse()
	if err := run(*only, *alone, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(only string, alone bool, more []string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	subjects, err := findSubjects(alone, more)
	if err != nil {
		return err
	}
	var rows []row
	for _, t := range trials {
		if wanted.MatchString(t.name) {
			log.Print(t.name)
			rows = append(rows, t.run(subjects)...)
		}
	}
	fmt.Printf("\n%s/%s, %d cores. In brackets: the peer's figure divided by Loopbook's.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	return printTable(subjects, rows)
}

// A row is one figure for each subject that has it.
type row struct {
	label, unit string
	figures     map[*subject]float64
}

func printTable(subjects []*subject, rows []row) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	line := func(first string, cell func(*subject) string) {
		fmt.Fprintf(table, "| %s\t", first)
		for _, s := range subjects {
			fmt.Fprintf(table, "| %s\t", cell(s))
		}
		fmt.Fprintln(table, "|")
	}
	line("", func(s *subject) string { return s.name })
	line("---", func(*subject) string { return "---" })
	for _, r := range rows {
		line(r.label, func(s *subject) string {
			figure, ok := r.figures[s]
			if !ok {
				return "-"
			}
			text := strings.TrimSpace(rounded(figure) + " " + r.unit)
			if ours := r.figures[subjects[0]]; s != subjects[0] && ours > 0 && r.unit != "" {
				text += " (" + rounded(figure/ours) + "×)"
			}
			return text
		})
	}
	return table.Flush()
}

func rounded(figure float64) string {
	if figure >= 100 {
		return fmt.Sprintf("%.0f", figure)
	}
	return fmt.Sprintf("%.3g", figure)
}
