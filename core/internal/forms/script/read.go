// Package script reads the settings in shell scripts, env files and pasted command lines.
package script

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/container"
	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

type script struct {
	section   source.Section
	name      string
	vouched   bool
	commands  []shell.Command
	variables *settings.Document
}

// Read returns the documents in a script. The name is the file's, in lower case. Vouched says that
// the user handed over this very text, so a variable as common as JAVA_OPTS is meant for us.
func Read(section source.Section, name string, dialect shell.Dialect, vouched bool) []*settings.Document {
	s := script{section: section, name: name, vouched: vouched}
	s.commands = shell.Commands(section, dialect)
	s.variables = shell.Variables(section, dialect, s.commands)
	docs := slices.Concat(s.flumeJVM(), s.kafkaJVM(), s.containers())
	if broker := container.Broker(s.variables, s.baseImage()); broker != nil && s.mayBeBroker() && slices.ContainsFunc(broker.Settings, isLiteral) {
		docs = append(docs, broker)
	}
	return docs
}

// ReadContent returns every assignment and command of a script. See forms.ReadContent.
func ReadContent(section source.Section, dialect shell.Dialect) *settings.Document {
	commands := shell.Commands(section, dialect)
	assignments := []*settings.Document{shell.Variables(section, dialect, commands)}
	for _, command := range commands {
		if findContainerRun(command) >= 0 {
			assignments = append(assignments, shell.Options(section, command, "-e", "--env"))
		}
	}
	return shell.ReadContent(section, commands, assignments...)
}

// findContainerRun returns the index of "run" in a docker or podman command, or -1.
func findContainerRun(command shell.Command) int {
	run := indexOf(command, "run")
	if run < 1 || max(indexOf(command[:run], "docker"), indexOf(command[:run], "podman")) < 0 {
		return -1
	}
	return run
}

// isLiteral tells a broker's settings from a script's working variables.
func isLiteral(s *settings.Setting) bool { return !s.Placeholder && !s.Implied() }

// baseImage returns what a Dockerfile builds on, or "".
func (s script) baseImage() (image string) {
	for _, command := range s.commands {
		if len(command) > 1 && command[0].Text == "FROM" {
			if image = command[1].Text; strings.HasPrefix(image, "--platform") && len(command) > 2 {
				image = command[2].Text
			}
		}
	}
	return image
}

// containers reads each "docker run -e NAME=value … IMAGE".
func (s script) containers() (docs []*settings.Document) {
	for _, command := range s.commands {
		run := findContainerRun(command)
		if run < 0 {
			continue
		}
		variables := shell.Options(s.section, command, "-e", "--env")
		image := ""
		for i, word := range command[run+1:] {
			switch before := command[run+i].Text; {
			case before == "--name":
				variables.Name = word.Text
			case before == "--env-file" || strings.Contains(word.Text, ".properties"):
				variables.Partial = true
			case image == "" && strings.Contains(word.Text, "/") && !strings.ContainsAny(word.Text, "=") && !takesSlashes(before):
				image = word.Text
			}
		}
		docs = append(docs, container.Read(s.section.Part(variables.Span), variables, image)...)
	}
	return docs
}

// takesSlashes holds for the options of docker run whose value looks like an image.
func takesSlashes(option string) bool {
	return slices.Contains([]string{"-v", "--volume", "-w", "--workdir", "-p", "--publish", "--expose", "--platform", "--entrypoint", "--tmpfs"}, option)
}
