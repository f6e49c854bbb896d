package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chai2010/gettext-go/po"

	"github.com/loopbook/loopbook/internal/catalogue"
)

var (
	verb     = regexp.MustCompile(`%%|%([-+#.\d]*)(?:\[(\d+)\])?([a-zA-Z])`)
	codeSpan = regexp.MustCompile("`[^`]+`")
	// markup is a link's address, an HTML tag, a heading's level or a table's rule.
	markup = regexp.MustCompile(`\]\([^)]*\)|</?[a-z]+|(?m:^#+ |^\|[-:| ]+$)`)
)

// fault says what is wrong with the translation of t, or returns "".
func fault(t text, m po.Message) string {
	forms := catalogue.Forms(m)
	switch {
	case len(forms) == 0 || slices.Contains(forms, ""):
		return "missing"
	case m.GetFuzzy():
		return "stale: its English has changed"
	}
	for _, form := range forms {
		english := t.english
		if t.plural != "" && verb.MatchString(form) {
			english = t.plural
		}
		want, got := numbered(english), numbered(form)
		for _, part := range []struct {
			name    string
			pattern *regexp.Regexp
		}{{"format verbs", verb}, {"code spans", codeSpan}, {"links or markup", markup}} {
			if want, got := distinct(part.pattern, want), distinct(part.pattern, got); !slices.Equal(want, got) {
				return fmt.Sprintf("its %s are %q, and the English has %q", part.name, got, want)
			}
		}
		if lines := strings.Count(english, "\n"); strings.Count(form, "\n") != lines {
			return fmt.Sprintf("it must have %d lines, as the English has", lines+1)
		}
	}
	return ""
}

// numbered gives each verb its argument's number, so that a translation may reorder them.
func numbered(format string) string {
	argument := 0
	return verb.ReplaceAllStringFunc(format, func(v string) string {
		if v == "%%" {
			return v
		}
		parts := verb.FindStringSubmatch(v)
		if argument++; parts[2] != "" {
			argument, _ = strconv.Atoi(parts[2]) // digits
		}
		return fmt.Sprintf("%%%s[%d]%s", parts[1], argument, parts[3])
	})
}

func distinct(pattern *regexp.Regexp, text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(pattern.FindAllString(text, -1))))
}
