package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/lab/load"
	"github.com/sluice/sluice/lab/rig"
	"github.com/sluice/sluice/lab/upgrades"
)

const labPage = "docs/lab.md"

func writeReport([]string) error {
	tables, err := load.Tables()
	if err != nil {
		return err
	}
	tables["rules"] = confirmedRules()
	if tables["secured-migration"], err = upgrades.FormatSecuredMigration(); err != nil {
		return err
	}
	text, err := os.ReadFile(rig.Path(labPage))
	if err != nil {
		return err
	}
	page := string(text)
	for name, table := range tables {
		opening, closing := "<!-- "+name+" -->\n", "<!-- /"+name+" -->"
		before, _, opened := strings.Cut(page, opening)
		_, after, closed := strings.Cut(page, closing)
		if !opened || !closed {
			return fmt.Errorf("%s has no place for the table %q", labPage, name)
		}
		page = before + opening + table + closing + after
	}
	return rig.Write(labPage, []byte(page))
}

func confirmedRules() string {
	confirmed := map[string]int{}
	var sourceOnly []string
	for _, rule := range core.Rules() {
		switch {
		case rule.Severity != report.Error || rule.Operation != "check":
		case rule.SourceOnly == "":
			confirmed[rule.Stage]++
		default:
			sourceOnly = append(sourceOnly, fmt.Sprintf("| `%s` | %s |\n", rule.ID, rule.SourceOnly))
		}
	}
	text := fmt.Sprintf("Real releases confirm **%d** of `check`'s error rules: %d that fail at load and %d that fail at run time. **%d** rest on the source alone.\n",
		confirmed["load"]+confirmed["run"], confirmed["load"], confirmed["run"], len(sourceOnly))
	if len(sourceOnly) > 0 {
		text += "\n| Rule | Why it is not run |\n|---|---|\n" + strings.Join(sourceOnly, "")
	}
	return text
}
