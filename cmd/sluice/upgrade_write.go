package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/cmd/sluice/internal/present"
	"github.com/sluice/sluice/cmd/sluice/internal/safefile"
	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/internal/workspace"
)

// writeNextStage changes the files to the first stage that differs from them. A stage that only waits for the user is no error.
func (a *app) writeNextStage(in *input, result *core.UpgradeResult, f *upgradeFlags) error {
	if result.Next == 0 {
		a.log.Line(present.Plain, "Nothing was written: no remaining stage changes the files.")
		a.logUnwrittenStages("This stage changes no file, so finish it by hand unless you have: %s [%s]", result.Stages)
		return nil
	}
	stage := result.Stages[result.Next-1]
	irreversible := slices.IndexFunc(result.Stages[:result.Next], func(s report.Stage) bool { return s.NoReturn })
	switch {
	case f.stage != "" && f.stage != stage.ID:
		a.log.Line(present.Yellow, "Nothing was written: the next stage is %s, not %s.", stage.ID, f.stage)
		return nil
	case f.stage == "" && irreversible >= 0:
		a.log.Line(present.Yellow,
			"Nothing was written: stage %s (%s) cannot be undone. Once the stages before %s are in service, add --stage %[3]s.",
			result.Stages[irreversible].ID, result.Stages[irreversible].Title, stage.ID)
		return nil
	case stage.Hold != "" && !f.force:
		a.log.Line(present.Yellow, "Stage %s was not written. %s Then add --force.", stage.ID, stage.Hold)
		return nil
	}
	if err := validateStage(stage, result.Blocked, f.force); err != nil {
		return fmt.Errorf("stage %s was not written: %w", stage.ID, err)
	}
	if err := a.saveStage(in, stage); err != nil {
		return fmt.Errorf("stage %s was not written: %w", stage.ID, err)
	}
	a.logUnwrittenStages("Before it goes into service, finish this stage unless you have: %s [%s]", result.Stages[:result.Next-1])
	a.log.Line(present.Plain, "The files are at stage %s (%s). Finish it on every node before you run --write again.", stage.ID, stage.Title)
	following := result.Stages[result.Next:]
	if index := slices.IndexFunc(following, func(s report.Stage) bool { return len(s.Changed) > 0 }); index >= 0 {
		following = following[:index]
	}
	a.logUnwrittenStages("Then finish this stage, which changes no file and may not be listed again: %s [%s]", following)
	if f.versions != (release.Versions{}) {
		a.log.Line(present.Plain, "Then state the releases in use as %s.", formatVersionOptions(stage.Release, f.versions, f.to))
	}
	return nil
}

// logUnwrittenStages lists stages that change no file, and so leave no record of their progress. format takes the title and the id.
func (a *app) logUnwrittenStages(format string, stages []report.Stage) {
	for _, stage := range stages {
		a.log.Line(present.Yellow, format, stage.Title, stage.ID)
		for _, command := range stage.Commands {
			a.log.Line(present.Plain, "  $ %s", command)
		}
	}
}

// formatVersionOptions leaves out a release that is only assumed. A stated Kafka release is also that of the Java clients.
func formatVersionOptions(reached, stated, target release.Versions) string {
	stated.Client = cmp.Or(stated.Client, stated.Kafka)
	target.Client = cmp.Or(target.Client, target.Kafka)
	var options []string
	for _, product := range release.Products() {
		version := *reached.Of(product)
		isTarget := !target.Of(product).IsZero() && version.Within(*target.Of(product))
		if !version.IsZero() && (isTarget || !stated.Of(product).IsZero()) {
			options = append(options, fmt.Sprintf("--%s %s", product, version))
		}
	}
	return strings.Join(options, " ")
}

// validateStage rejects files that a node could not start with. Force never admits a placeholder.
func validateStage(stage report.Stage, isBlocked, force bool) error {
	var messages []string
	for _, missing := range stage.Missing {
		if missing.File != "" && (missing.Placeholder != "" || !force) {
			messages = append(messages, missing.Message)
		}
	}
	switch {
	case len(messages) > 0:
		return fmt.Errorf("its files are incomplete:\n  %s", strings.Join(messages, "\n  "))
	case force:
		return nil
	case isBlocked:
		return errors.New("the upgrade is blocked: resolve the blocker, or add --force")
	case slices.ContainsFunc(stage.Errors, func(f report.Finding) bool { return slices.Contains(stage.Changed, f.File) }):
		return errors.New("its files fail check: fix the errors, or add --force")
	default:
		return nil
	}
}

// saveStage writes a stage's changed files after their backups. A generated file is private, since it copies a broker's secrets.
func (a *app) saveStage(in *input, stage report.Stage) error {
	originals := make(map[string]*string, len(in.Files))
	for i, file := range in.Files {
		originals[file.Name] = &in.Files[i].Text
	}
	var changes []safefile.Change
	for _, file := range stage.Files {
		switch {
		case !slices.Contains(stage.Changed, file.Name):
		case file.Name == workspace.Stdin || file.Generated && originals[workspace.Stdin] != nil:
			return errors.New("standard input cannot be changed in place: use --out or --diff, or name a file")
		default:
			changes = append(changes, safefile.Change{Path: file.Name, Content: file.Content(), Was: originals[file.Name], Private: file.Generated})
		}
	}
	ignoreChanges, err := prepareGitignores(changes)
	if err != nil {
		return err
	}
	return a.save(slices.Concat(prepareBackups("", changes), ignoreChanges, changes))
}

// gitignoreEscaper makes a file name a literal gitignore pattern.
var gitignoreEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// prepareGitignores returns the changes that add each new file with a secret to the .gitignore of its directory.
func prepareGitignores(files []safefile.Change) ([]safefile.Change, error) {
	patterns := map[string]string{}
	for _, file := range files {
		if file.Was != nil {
			continue
		}
		redacted, err := core.Redact([]core.File{{Name: file.Path, Text: file.Content}})
		if err != nil {
			return nil, err
		}
		if redacted[0].Content() != file.Content {
			directory, name := filepath.Split(file.Path)
			patterns[filepath.Join(directory, gitignoreName)] += "/" + gitignoreEscaper.Replace(name) + "\n"
		}
	}
	var changes []safefile.Change
	for _, path := range slices.Sorted(maps.Keys(patterns)) {
		change := safefile.Change{Path: path, Content: "# These files contain secrets.\n" + patterns[path]}
		switch content, err := os.ReadFile(path); {
		case err == nil:
			change.Was, change.Content = new(string(content)), string(content)+"\n"+change.Content
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// validateOutputDirectory rejects a directory that a search of paths would enter, since the next run would upgrade the stages too.
func validateOutputDirectory(outputDirectory string, paths []string) error {
	if outputDirectory == "" {
		return nil
	}
	output, err := filepath.Abs(outputDirectory)
	if err != nil {
		return err
	}
	for _, path := range paths {
		root, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		isHidden := strings.Contains(strings.TrimPrefix(output, root), string(filepath.Separator)+".")
		if isWithin(root, output) && !isHidden {
			return fmt.Errorf("--out %s is inside %s, where the next run would read the stages: name a directory outside it, or a hidden one",
				outputDirectory, path)
		}
	}
	return nil
}

// writeStageDirectories writes each stage to outputDirectory/NN-ID, with paths relative to the files' common directory.
func (a *app) writeStageDirectories(outputDirectory string, stages []report.Stage) error {
	if entries, _ := os.ReadDir(outputDirectory); len(entries) > 0 {
		return fmt.Errorf("%s is not empty", outputDirectory)
	}
	relativeNames, err := getRelativeNames(stages)
	if err != nil {
		return err
	}
	var changes []safefile.Change
	var directories []string
	for i, stage := range stages {
		directory := fmt.Sprintf("%02d-%s", i+1, stage.ID)
		directories = append(directories, filepath.Join(outputDirectory, directory))
		for _, file := range stage.Files {
			changes = append(changes, safefile.Change{Path: filepath.Join(directory, relativeNames[file.Name]), Content: file.Content()})
		}
	}
	if len(changes) == 0 {
		a.log.Line(present.Plain, "Nothing was written: the upgrade has no stages.")
		return nil
	}
	if err := safefile.Write(preparePrivateFiles(outputDirectory, changes)); err != nil {
		return err
	}
	for i, stage := range stages {
		if stage.Incomplete {
			a.log.Line(present.Yellow, "Wrote %s, which is incomplete", directories[i])
		} else {
			a.log.Line(present.Plain, "Wrote %s", directories[i])
		}
	}
	return nil
}

// getRelativeNames maps the name of each stage file to its path below the deepest directory that contains them all.
func getRelativeNames(stages []report.Stage) (map[string]string, error) {
	names, root := map[string]string{}, ""
	for _, stage := range stages {
		for _, file := range stage.Files {
			path, err := filepath.Abs(file.Name)
			if err != nil {
				return nil, err
			}
			if root == "" {
				root = filepath.Dir(path)
			}
			for !isWithin(root, path) && root != filepath.Dir(root) {
				root = filepath.Dir(root)
			}
			names[file.Name] = path
		}
	}
	for name, path := range names {
		relative, err := filepath.Rel(root, path)
		if err != nil {
			return nil, err
		}
		names[name] = relative
	}
	return names, nil
}
