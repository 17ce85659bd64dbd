package script

import (
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/jvmflags"
	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/limits"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/release"
)

// launcherHeap is what bin/flume-ng puts in JAVA_OPTS before it reads flume-env.sh (1.6 to 1.11).
const launcherHeap = "20m"

// flumeJVM reads the variables and the command line that bin/flume-ng hands to Java, in its order.
func (s script) flumeJVM() []*settings.Document {
	var runs []jvmflags.Run
	extendsDefault := false
	if s.mayBeFlume() {
		runs, extendsDefault = jvmflags.Assigned(s.section, s.variables, "JAVA_OPTS")
	}
	extra, _ := jvmflags.Assigned(s.section, s.variables, "FLUME_JAVA_OPTS")
	runs = append(runs, extra...)
	starts := slices.DeleteFunc(slices.Clone(s.commands), func(c shell.Command) bool {
		return indexOf(c, "org.apache.flume.node.Application") < 0 && (indexOf(c, "flume-ng") < 0 || indexOf(c, "agent") < 0)
	})
	if len(starts) == 0 && len(runs) > 0 {
		starts = []shell.Command{nil}
	}
	var docs []*settings.Document
	count := 0
	for _, command := range starts[:min(len(starts), limits.MaxStartCommands)] {
		doc := jvmflags.Read(s.section, s.variables.Form, release.Flume, slices.Concat(runs, flagWords(command)))
		jvmflags.KeepFaults(doc, s.variables)
		if extendsDefault && !doc.Partial && !s.readsAnother() {
			doc.Imply("-Xmx", launcherHeap, runs[0].Start)
		}
		if len(runs) == 0 {
			// The command alone does not show what flume-env.sh adds.
			doc.Partial, doc.Span = true, source.Span{Start: command[0].Start, End: command[len(command)-1].End}
		}
		if name := option(doc.File, command, "-n", "--name"); name != nil {
			doc.Name = name.Value
			doc.State(settings.FactAgent, name)
		}
		if config := option(doc.File, command, "-f", "--conf-file"); config != nil {
			doc.State(settings.FactAgentFile, config)
		}
		if docs, count = append(docs, doc), count+len(doc.Settings); count > limits.Settings.Most {
			break // The file is refused.
		}
	}
	return docs
}

// readsAnother reports whether the script runs another in its own shell, which may set any variable.
func (s script) readsAnother() bool {
	return slices.ContainsFunc(s.commands, func(c shell.Command) bool { return c[0].Text == "." || c[0].Text == "source" })
}

// option returns an option with its value, or nil if the end of that value is not known.
func option(file *source.File, command shell.Command, short, long string) *settings.Setting {
	i := max(indexOf(command, short), indexOf(command, long))
	if i < 0 || i+1 == len(command) || strings.ContainsAny(path.Base(command[i+1].Text), "${<%") {
		return nil
	}
	value := command[i+1]
	return &settings.Setting{Key: command[i].Text, Value: value.Text, File: file, Span: value.Span, KeySpan: command[i].Span, ValueSpan: value.Span}
}

// mayBeFlume keeps Tomcat's JAVA_OPTS from being taken for Flume's.
func (s script) mayBeFlume() bool {
	return s.vouched || strings.Contains(strings.ToLower(s.name+s.section.String()), "flume")
}

func (s script) kafkaJVM() []*settings.Document {
	if !s.mayBeBroker() {
		return nil
	}
	runs := jvmflags.KafkaRuns(s.section, s.variables)
	for _, command := range s.commands {
		if main := indexOf(command, "kafka.Kafka"); main >= 0 && indexOf(command[:main], "java") >= 0 {
			runs = append(runs, flagWords(command[:main])...)
		}
	}
	doc := jvmflags.Read(s.section, s.variables.Form, release.Kafka, runs)
	if jvmflags.KeepFaults(doc, s.variables); len(doc.Settings) == 0 {
		return nil
	}
	return []*settings.Document{doc}
}

// mayBeBroker passes over the scripts of ZooKeeper, Connect and the tools, which use the same variables.
func (s script) mayBeBroker() bool {
	if source.ContainsOne(s.name, "zookeeper", "connect", "mirror", "run-class", "console") {
		return false
	}
	return strings.Contains(s.section.String(), "kafka.Kafka") || !strings.Contains(s.section.String(), "kafka-run-class")
}

func indexOf(command shell.Command, program string) int {
	return slices.IndexFunc(command, func(w shell.Word) bool {
		return strings.HasSuffix(w.Text, program) && path.Base(w.Text) == program
	})
}

func flagWords(command shell.Command) (runs []jvmflags.Run) {
	for i, word := range command {
		name := strings.TrimLeft(word.Text, "-–—−")
		if name != word.Text && (strings.HasPrefix(name, "D") || strings.HasPrefix(strings.ToUpper(name), "X")) {
			runs = append(runs, jvmflags.Run{Span: word.Span, Closed: word.End-word.Start != len(word.Text)})
		} else if i > 0 && strings.HasPrefix(word.Text, "$") && !strings.Contains(word.Text, "/") && !takesValue(command[i-1].Text) {
			runs = append(runs, jvmflags.Unseen(word.Start))
		}
	}
	return runs
}

// takesValue holds for an option such as --name, and not for a JVM flag.
func takesValue(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "-X") && !strings.HasPrefix(word, "-D")
}
