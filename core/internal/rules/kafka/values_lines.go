package kafka

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
)

// parsed is a line that the software parses, with the facts about its key and the parser's verdict.
type parsed struct {
	part    part
	value   pipeline.Value
	facts   *catalog.Key
	verdict verdict
}

func parseValues(p *rule.Pass) *[]parsed {
	count := 0
	each(everything, func(c part) { count += len(c.Settings) })(p)
	all := make([]parsed, 0, count)
	each(everything, func(c part) {
		for _, s := range c.Settings {
			value := c.Written(s)
			if _, forced := c.Forced[value.Key]; forced || s.Echoed || !value.Known() || p.Faulty(value) {
				continue
			}
			switch facts, known := c.facts(value.Key); {
			case !known, strings.HasPrefix(value.Key, "kafka.csv."): // Those are read only by a reporter that is seldom on.
			case isBlankToFill(value.Text) && !takesWords(facts):
				p.SkipAt(rule.AtValue(value), report.Skipped{
					Component: c.Label, Reason: report.SkipPlaceholder,
					Message: fmt.Sprintf("%s in %s: its value looks like a blank that a script fills in.", value.Key, c.Doc.File.Name),
				})
			default:
				facts = c.withLateValues(facts)
				all = append(all, parsed{c, value, facts, c.judge(facts, value.Text)})
			}
		}
	})(p)
	return &all
}

// eachValue visits the parsed lines that have no error yet.
//
//go:noinline
func eachValue(check func(c part, v pipeline.Value, line *parsed)) func(*rule.Pass) {
	return func(p *rule.Pass) {
		all := *rule.Shared(p, parseValues)
		for i := range all {
			if line := &all[i]; !p.Faulty(line.value) {
				check(line.part, line.value, line)
			}
		}
	}
}

// takesWords reports whether a word in capitals, such as a listener's name, may be the real value of a key.
func takesWords(facts *catalog.Key) bool {
	holdsAddresses := strings.HasSuffix(facts.Name, "servers") || strings.HasSuffix(facts.Name, "voters") || facts.Name == "listeners" || facts.Name == "advertised.listeners"
	return len(facts.Values) > 0 || facts.Type == catalog.String || facts.Type == catalog.Password || facts.Type == catalog.List && !holdsAddresses
}

// isBlankToFill recognises the bare capitals, such as BROKER_ID, that scripts replace with sed.
func isBlankToFill(text string) bool {
	return len(text) > len("FALSE") && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_:") == "" &&
		!slices.Contains([]string{"INFINITE", "UNLIMITED", "FOREVER", "DEFAULT", "MAX_VALUE", "ENABLED", "DISABLED"}, text)
}
