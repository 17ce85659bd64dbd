package upgrade

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// restateVersions moves the versions in sluice.yaml too, or the next check would judge the new
// files at the old releases. Held says that some agent's file is held back.
func (u *upgrade) restateVersions(held bool) (restated []report.Step) {
	for _, doc := range u.Documents {
		if doc.Role != settings.Workload {
			continue
		}
		roots, err := yamltree.Parse(doc.File.Whole().Part(doc.Span))
		if err != nil || len(roots) == 0 {
			continue
		}
		for _, section := range []string{"kafka", "producer", "consumer", "flume"} {
			product := release.Product(section)
			if section == "producer" || section == "consumer" {
				if product = release.Client; roots[0].Get(section, "client").String() == string(release.Librdkafka) {
					product = release.Librdkafka
				}
			}
			node, version := roots[0].Get(section, "version"), u.to.Of(product).String()
			if !u.moves[product] || !node.Is(yamltree.Scalar) || node.Text == "" || node.Text == version || node.Written != node.Span {
				continue
			}
			step := restate(doc, section+".version", node, version)
			if product == release.Kafka && !u.keepClientVersion(&step, doc, roots[0]) {
				continue
			}
			if product == release.Flume && held {
				step.Hold = "It follows a step on hold."
			}
			restated = append(restated, step)
		}
	}
	return restated
}

// keepClientVersion adds producer.version to step if the clients would otherwise follow kafka.version to a release that they do not
// run. It returns false if the document has no place for that field, so that kafka.version has to wait for the clients.
func (u *upgrade) keepClientVersion(step *report.Step, doc *settings.Document, root *yamltree.Node) bool {
	hasClients := slices.ContainsFunc(u.clusters[0].upgrades, func(other *upgrade) bool { return other.Uses(release.Client) })
	if !hasClients || u.to.Client == u.to.Kafka || !u.Workload.Versions().Client.IsZero() {
		return true
	}
	const key = "producer.version"
	version := u.to.Client.String()
	var edits []report.Edit
	switch producer, kafka := root.Get("producer"), root.Pair("kafka").Key; {
	case producer.Get("client").String() == string(release.Librdkafka):
	case producer.Is(yamltree.Map) && len(producer.Pairs) > 0:
		edits = yamltree.Flatten(root, doc.Form, true).Editor.Add(key, version, nil)
	case producer == nil && doc.File.LineAround(kafka.Written.Start).Start == kafka.Written.Start:
		newline := doc.File.Newline()
		edits = []report.Edit{doc.File.Insert(kafka.Written.Start, fmt.Sprintf("producer:%s  version: %q%s", newline, version, newline))}
	}
	step.Changes = append(step.Changes, report.Change{File: doc.File.Name, Part: "workload", Key: key, After: version})
	step.Edits = append(step.Edits, edits...)
	return len(edits) > 0
}

func restate(doc *settings.Document, key string, node *yamltree.Node, version string) report.Step {
	text := version
	if isBareJSONNumber := node.Content() == node.Span && doc.File.Text[doc.Span.Start] == '{'; isBareJSONNumber {
		text = `"` + version + `"`
	}
	return report.Step{
		Title: "State the new release in " + doc.File.Name, Action: report.Live, Part: "workload", Risk: "Loses nothing.",
		Changes: []report.Change{{File: doc.File.Name, Part: "workload", Key: key, Before: node.Text, After: version}},
		Edits:   []report.Edit{doc.File.Edit(node.Content(), text)},
	}
}
