package core

import (
	"slices"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
)

// Document is one config, ready to be saved as a file.
type Document struct {
	// File is the name of the input file that contains the config.
	File string `json:"file"`
	// Name is the suggested file name. It equals File unless that is a paste.
	Name string `json:"name"`
	// Text and Bytes are as in [File].
	Text  string `json:"text,omitempty"`
	Bytes []byte `json:"bytes,omitempty"`
}

// listChangedDocuments returns each changed file whole, or only the changed configs if it is a paste.
func listChangedDocuments(changedFiles []File, before, after []*pipeline.Pipeline) (documents []Document) {
	for _, file := range changedFiles {
		configs := assemble.ExtractConfigs(findDocuments(after, file.Name))
		if len(configs) == 0 {
			documents = append(documents, Document{File: file.Name, Name: file.Name, Text: file.Text, Bytes: file.Bytes})
			continue
		}
		originals := assemble.ExtractConfigs(findDocuments(before, file.Name))
		for _, config := range configs {
			if !slices.Contains(originals, config) {
				content := File{}.withContent(config.Content)
				documents = append(documents, Document{File: file.Name, Name: config.Name, Text: content.Text, Bytes: content.Bytes})
			}
		}
	}
	return documents
}

// findDocuments returns a file's documents from the first pipeline that contains it.
func findDocuments(pipelines []*pipeline.Pipeline, fileName string) []*settings.Document {
	for _, p := range pipelines {
		docs := slices.DeleteFunc(slices.Clone(p.Documents), func(doc *settings.Document) bool { return doc.File.Name != fileName })
		if len(docs) > 0 {
			return docs
		}
	}
	return nil
}
