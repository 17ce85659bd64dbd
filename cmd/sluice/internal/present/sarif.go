package present

import (
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

type object = map[string]any

// SARIF writes a report as a SARIF 2.1.0 log.
func (p *Printer) SARIF(r *report.Report, version string) error {
	results, rules := []object{}, []object{}
	ruleIndexes := map[string]int{}
	for _, rule := range core.Rules() {
		if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Rule == rule.ID }) {
			ruleIndexes[rule.ID] = len(rules)
			firstParagraph, _, _ := strings.Cut(rule.Explanation, "\n\n")
			help := text(rule.Explanation)
			help["markdown"] = escapeBraces(rule.Explanation)
			rules = append(rules, object{
				"id": rule.ID, "shortDescription": text(rule.Summary), "fullDescription": text(firstParagraph), "help": help,
				"defaultConfiguration": object{"level": rule.Severity},
			})
		}
	}
	for _, f := range r.Findings {
		results = append(results, newSARIFResult(f, ruleIndexes))
	}
	return p.JSON(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "sluice", "version": version, "rules": rules}},
			"columnKind": "unicodeCodePoints", "results": results,
			"invocations": []object{newSARIFInvocation(r)}, "properties": object{"outcome": r.Outcome},
		}},
	})
}

func newSARIFResult(f report.Finding, ruleIndexes map[string]int) object {
	related := []object{}
	for i, other := range f.Related {
		entry := object{"id": i, "message": text(other.Message)}
		if other.File != "" {
			entry["physicalLocation"] = location(other.Place)
		}
		related = append(related, entry)
	}
	result := object{"ruleId": f.Rule, "level": f.Severity, "message": text(f.Text()), "relatedLocations": related}
	if f.File != "" {
		result["locations"] = []object{{"physicalLocation": location(f.Place)}}
	}
	if index, isDescribed := ruleIndexes[f.Rule]; isDescribed {
		result["ruleIndex"] = index
	}
	if f.Count > 1 {
		result["occurrenceCount"] = f.Count
	}
	return result
}

// newSARIFInvocation lists what was not evaluated. In SARIF, a notification at level error means that the run failed.
func newSARIFInvocation(r *report.Report) object {
	isSuccessful := r.Outcome != report.NotEvaluated
	notifications := []object{}
	isListed := map[string]bool{}
	for _, skipped := range r.NotEvaluated {
		isListed[skipped.Message] = true
		level := report.Note
		switch {
		case skipped.Reason == report.SkipFileType:
			continue
		case skipped.PreventsPass && skipped.Reason.CoversFile():
			level, isSuccessful = report.Error, false
		case skipped.PreventsPass:
			level = report.Warning
		}
		notification := object{"level": level, "message": text(skipped.Message), "descriptor": object{"id": skipped.Reason}}
		if skipped.File != "" {
			notification["locations"] = []object{{"physicalLocation": location(report.Place{File: skipped.File, Line: skipped.Line})}}
		}
		notifications = append(notifications, notification)
	}
	for _, sentence := range r.Unchecked {
		if !isListed[sentence] {
			notifications = append(notifications, object{"level": report.Note, "message": text(sentence)})
		}
	}
	if r.Omitted > 0 {
		message := fmt.Sprintf("The results omit %s beyond the display limit.", units.Plural(int64(r.Omitted), "finding"))
		notifications = append(notifications, object{"level": report.Warning, "message": text(message)})
	}
	return object{"executionSuccessful": isSuccessful, "toolExecutionNotifications": notifications}
}

// escapeBraces doubles braces, which would otherwise delimit a placeholder.
func escapeBraces(message string) string {
	return strings.NewReplacer("{", "{{", "}", "}}").Replace(message)
}

// text returns a plain text message. It escapes brackets only where they could form an embedded link.
func text(message string) object {
	if strings.Contains(message, "](") {
		message = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(message)
	}
	return object{"text": escapeBraces(message)}
}

// location omits the coordinates that are 0, since those of SARIF start at 1.
func location(place report.Place) object {
	uri := url.URL{Path: filepath.ToSlash(place.File)}
	if filepath.IsAbs(place.File) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	physical := object{"artifactLocation": object{"uri": uri.String()}}
	if place.Line > 0 {
		region := object{"startLine": place.Line, "startColumn": place.Column, "endLine": place.EndLine, "endColumn": place.EndColumn}
		maps.DeleteFunc(region, func(_ string, coordinate any) bool { return coordinate == 0 })
		physical["region"] = region
	}
	return physical
}
