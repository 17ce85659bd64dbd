package core

import (
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/forms"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// Redact returns the files with each secret replaced by REDACTED_1, REDACTED_2 and so on, so that they can be shared or stored.
// The result has the same encoding, line numbers and findings as files, and Redact does not change it further.
func Redact(files []File) (_ []File, err error) {
	defer check.Guard(&err)
	inputs := Input{Files: files}.internal().Files
	texts := make([]*source.File, len(inputs))
	for i, input := range inputs {
		texts[i] = source.New(input.Name, input.Content)
	}
	redactor := secret.NewRedactor(texts)
	redacted := make([]File, len(files))
	for i, text := range texts {
		// A file that no reader accepts, even one past a limit, is still scanned as plain text.
		docs, _ := forms.Read(text, inputs[i].Role)
		content, err := text.Apply([]report.Edit{text.Edit(source.Span{End: len(text.Text)}, redactor.Redact(text, docs))})
		if err != nil {
			return nil, err
		}
		redacted[i] = files[i].withContent(content)
	}
	return redacted, nil
}
