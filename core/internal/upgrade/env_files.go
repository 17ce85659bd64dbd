package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/forms/structured"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// envFileImporter is a Compose service that lists a file under env_file.
type envFileImporter struct{ file, service string }

// findEnvFileImporters returns the first importer of each given file, by that file's name.
func findEnvFileImporters(in assemble.Input) map[string]envFileImporter {
	namesByPath := make(map[string]string, len(in.Files))
	for _, f := range in.Files {
		namesByPath[settings.CleanFileName(f.Name)] = f.Name
	}
	importers := map[string]envFileImporter{}
	for _, f := range in.Files {
		if !strings.Contains(f.Content, "env_file") {
			continue
		}
		roots, _, _ := structured.ParseTemplate(source.New(f.Name, f.Content).Whole()) // A file that does not parse starts no service.
		for _, root := range roots {
			for _, service := range listNames(root.Get("services")) {
				for _, envFile := range structured.ListEnvFiles(root.Get("services", service)) {
					name := namesByPath[envFile]
					importers[name] = cmp.Or(importers[name], envFileImporter{f.Name, service})
				}
			}
		}
	}
	delete(importers, "")
	return importers
}

// isImported reports whether a broker config is the env_file of a service, and so no node of its own.
func (u *upgrade) isImported(broker *pipeline.Config) bool {
	_, isImported := u.importers[broker.Doc.File.Name]
	return isImported
}

// hasUnplannedImport reports whether broker is an env_file whose variables decide its service's stages. They do not
// if the service's own environment declares a KRaft node.
func (u *upgrade) hasUnplannedImport(broker *pipeline.Config) bool {
	importer := u.importers[broker.Doc.File.Name]
	return u.isImported(broker) && !slices.ContainsFunc(u.Brokers, func(node *pipeline.Config) bool {
		return node.Doc.File.Name == importer.file && node.Doc.Name == importer.service && !mayUseZooKeeper(node)
	})
}

func (u *upgrade) findEnvFileBlocker(broker *pipeline.Config) {
	if !u.hasUnplannedImport(broker) {
		return
	}
	name := broker.Doc.File.Name
	importer := u.importers[name]
	u.block(rule.AtKey(broker.Settings[0]),
		fmt.Sprintf("the service %s in %s takes broker settings from %s, which its stages do not read",
			importer.service, importer.file, name),
		"Move the broker settings into the service's environment. A secret can stay in a variable, as in ${NAME}.")
}
