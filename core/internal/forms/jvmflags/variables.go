package jvmflags

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// Assigned follows the assignments to a variable: one that names the variable extends it, and any
// other replaces it. Of the branches that extend it only the first is followed, since no run may
// take two. It also reports whether the value still includes the one it started with.
func Assigned(section source.Section, variables *settings.Document, name string) (runs []Run, extends bool) {
	var followed int32
	path := settings.JoinPath(variables.Scope, name)
	for _, s := range variables.Settings {
		if strings.TrimSuffix(s.Key, "+") != name || s.Implied() {
			continue
		}
		span := s.ValueSpan
		raw := section.Text[span.Start:span.End]
		bare := variables.Form == string(shell.Script) && span.End == s.Span.End && !strings.ContainsAny(raw, `"' `)
		own := ownReference(raw, name)
		switch {
		case own.End == 0 && s.Key == name:
			runs, extends, followed = runs[:0], false, 0
		case s.Branch != 0 && followed != 0 && s.Branch != followed:
			runs = append(runs, Unseen(span.Start))
			continue
		case len(runs) == 0:
			runs, extends = make([]Run, 0, len(variables.Settings)+1), true
		}
		if followed = cmp.Or(followed, s.Branch); own.End == 0 {
			runs = append(runs, Run{Span: span, Bare: bare, path: path})
		} else {
			if before := raw[:own.Start]; len(runs) == 0 || strings.Trim(before, `"'`) != "" {
				runs = append(runs, Run{Start: span.Start, End: span.Start + own.Start, path: path})
			}
			runs = append(runs, Run{Start: span.Start + own.End, End: span.End, path: path})
		}
	}
	return runs, extends
}

// ownReference finds $NAME, ${NAME} or ${NAME:-} in a value.
func ownReference(raw, name string) source.Span {
	for at := range len(raw) {
		if raw[at] != '$' {
			continue
		}
		rest, braced := strings.CutPrefix(raw[at+1:], "{")
		rest, named := strings.CutPrefix(rest, name)
		ends := rest == "" || rest[0] != '_' && !source.IsLetter(rest[0]) && !source.IsDigit(rest[0])
		if braced {
			rest, ends = strings.CutPrefix(strings.TrimPrefix(rest, ":-"), "}")
		}
		if named && ends {
			return source.Span{Start: at, End: len(raw) - len(rest)}
		}
	}
	return source.Span{}
}

// KafkaRuns returns the values of the variables that bin/kafka-run-class.sh hands to Java, in its order.
func KafkaRuns(section source.Section, variables *settings.Document) (runs []Run) {
	for _, name := range []string{"KAFKA_HEAP_OPTS", "KAFKA_JVM_PERFORMANCE_OPTS", "KAFKA_GC_LOG_OPTS", "KAFKA_JMX_OPTS", "KAFKA_OPTS"} {
		assigned, _ := Assigned(section, variables, name)
		runs = append(runs, assigned...)
	}
	return runs
}

// KeepFaults gives a document of flags the faults of the assignments that hold them.
func KeepFaults(doc, variables *settings.Document) {
	const mostFaults = 16
	for _, fault := range variables.Faults[:min(len(variables.Faults), mostFaults)] {
		if slices.ContainsFunc(doc.Settings, func(s *settings.Setting) bool {
			return fault.Span.Start <= s.Span.Start && s.Span.End <= fault.Span.End
		}) {
			doc.Faults = append(doc.Faults, fault)
		}
	}
}
