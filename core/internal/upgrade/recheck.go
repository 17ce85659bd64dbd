package upgrade

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// recheck judges the rewritten files at the target releases, and adds what is still wrong. Faulty
// says that a rewritten file has an error.
func recheck(in assemble.Input, upgrades []*upgrade, result *Result) (faulty bool, _ error) {
	into := result.Report
	if len(upgrades) == 0 {
		return false, nil
	}
	ahead := map[string]bool{}
	for _, u := range upgrades {
		for _, product := range release.Products() {
			if u.moves[product] || product == release.Client && u.moves[release.Kafka] {
				*in.Versions.Of(product) = *u.to.Of(product)
			}
		}
		for _, doc := range u.Documents {
			if u.moves[release.Kafka] && u.isAhead(doc) {
				ahead[doc.File.Name] = true
			}
		}
	}
	final, isEdited := map[string]string{}, map[string]bool{}
	for _, f := range result.Files {
		final[f.Name] = f.Content
	}
	in.Files = slices.Clone(in.Files)
	for i, f := range in.Files {
		if content, exists := final[f.Name]; exists && content != f.Content {
			in.Files[i].Content, isEdited[f.Name] = content, true
		}
	}
	after, err := check.Run(in, check.Options{OneRelease: true})
	if err != nil {
		return false, err
	}
	blockedFiles, blockedKeys := map[string]bool{}, map[[2]string]bool{}
	for _, f := range into.Findings {
		if f.Rule == blocker.ID {
			blockedFiles[f.File], blockedKeys[[2]string{f.File, f.Key}] = true, true
		}
	}
	for _, f := range after.Findings {
		told := blockedKeys[[2]string{f.File, f.Key}] || blockedFiles[f.File] && f.Rule == clientFloorRule
		if f.Severity == report.Note || ahead[f.File] || told {
			continue
		}
		file := f.File
		if isEdited[f.File] {
			file, f.Details = "the rewritten "+file, append([]string{"This is in the rewritten file."}, f.Details...)
		}
		for i := range f.Fixes {
			f.Fixes[i].Edits = nil // They are for the rewritten text, which the caller may not have saved.
		}
		if into.Findings = append(into.Findings, f); f.Severity == report.Error {
			faulty = faulty || isEdited[f.File]
			need := fmt.Sprintf("A decision on line %d of %s: %s.", f.Line, file, f.Message)
			result.Upgrade.Needs = append(result.Upgrade.Needs, need)
		}
	}
	into.Checked = append(into.Checked, "The files of each stage, at that stage's releases.")
	return faulty, nil
}

// summarizeStages sets Next, and adds to the report the stages' missing values and the errors in the files that they change.
func summarizeStages(result *Result) {
	into, upgrade := result.Report, &result.Upgrade
	isReported, isListed := map[[2]string]bool{}, map[string]bool{}
	for _, f := range into.Findings {
		isReported[[2]string{f.File, f.Rule}] = isReported[[2]string{f.File, f.Rule}] || f.Severity == report.Error
	}
	for index, s := range upgrade.Stages {
		if upgrade.Next == 0 && len(s.Changed) > 0 {
			upgrade.Next = index + 1
		}
		for _, missing := range s.Missing {
			upgrade.Needs = append(upgrade.Needs, missing.Message)
			if missing.File != "" && !isListed[missing.File] {
				isListed[missing.File] = true
				message := fmt.Sprintf("%s is incomplete at stage %d, so its missing values were not evaluated.", missing.File, index+1)
				into.Unchecked = append(into.Unchecked, message)
				into.NotEvaluated = append(into.NotEvaluated, report.Skipped{
					File: missing.File, Reason: report.SkipPlaceholder, PreventsPass: true, Message: message,
				})
			}
		}
		for _, f := range s.Errors {
			id := [2]string{f.File, f.Rule}
			if !isReported[id] && !isReported[[2]string{f.File, blocker.ID}] && slices.Contains(s.Changed, f.File) {
				isReported[id] = true
				f.Details = append([]string{fmt.Sprintf("This is in the file of stage %d.", index+1)}, f.Details...)
				into.Findings = append(into.Findings, f)
			}
		}
	}
	upgrade.Needs = check.Distinct(upgrade.Needs)
	slices.SortStableFunc(into.Findings, func(a, b report.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
}

// clientFloorRule is check's word on a client that its broker no longer serves.
const clientFloorRule = "kafka/client-broker-versions"
