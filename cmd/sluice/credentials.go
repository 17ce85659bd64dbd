package main

import (
	"strings"

	"github.com/sluice/sluice/core"
)

// maskArguments masks the credentials of each command-line argument wherever message quotes it, in full or truncated.
func maskArguments(message string, arguments []string) string {
	for _, argument := range arguments {
		if strings.HasPrefix(argument, "-") {
			_, argument, _ = strings.Cut(argument, "=")
		}
		redacted, err := core.Redact([]core.File{{Name: "argument", Text: argument}})
		if err != nil {
			continue
		}
		masked := redacted[0].Content()
		// A prefix of the argument that is no prefix of its masked form contains part of a credential.
		for length := len(argument); length > 0 && !strings.HasPrefix(masked, argument[:length]); length-- {
			message = strings.ReplaceAll(message, argument[:length], masked)
		}
	}
	return message
}
