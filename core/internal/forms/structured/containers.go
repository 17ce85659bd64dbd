package structured

import (
	"strings"

	"github.com/sluice/sluice/core/internal/forms/container"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// containers finds every map with variables, so it also reads a service that was pasted alone.
func (r *reader) containers(n *yamltree.Node, name string, replicas *yamltree.Pair) {
	for _, item := range n.Items {
		r.containers(item, item.Get("name").String(), replicas)
	}
	for _, p := range n.Pairs {
		switch holdsMany := p.Value.Kind >= yamltree.List; {
		case !holdsMany:
		case p.Key.Text == "environment":
			r.container(n, yamltree.Variables(p.Value, "compose"), name, replicas)
		case p.Key.Text == "env":
			r.container(n, yamltree.Variables(p.Value, "kubernetes"), name, replicas)
		case !strings.HasPrefix(p.Key.Text, "x-"): // Compose's own place for anchors.
			r.containers(p.Value, p.Key.Text, replicas)
		}
	}
}

func (r *reader) container(n *yamltree.Node, variables *settings.Document, name string, replicas *yamltree.Pair) {
	command := n.Get("entrypoint").String() + n.Get("command").String() + n.Get("args").String()
	if source.ContainsOne(command, "kafka-topics", "kafka-console", "kafka-configs", "kafka-acls", "kafka-ready", "sleep inf", "tail -f", "zookeeper-server-start") &&
		!source.ContainsOne(command, "docker/run", "kafka-server-start", "run.sh", "start-kafka") {
		return // A helper that only borrows the image's tools.
	}
	mounts := ""
	for _, key := range []string{"volumes", "volumeMounts"} {
		if list := n.Get(key); list != nil {
			mounts += list.Section().String()
		}
	}
	variables.Name = name
	_, hasBase := FindBaseService(n, name)
	variables.Partial = command != "" || n.Get("env_file") != nil || n.Get("envFrom") != nil || hasBase ||
		strings.Contains(mounts, "server.properties") || strings.Contains(mounts, "/config")
	for _, s := range variables.Settings {
		s.Placeholder = s.Placeholder || strings.Contains(s.Value, "$")
	}
	docs := container.Read(n.Section(), variables, n.Get("image").String())
	if len(docs) > 0 {
		docs[0].Imports = listImports(n, name)
	}
	if len(docs) > 0 && replicas != nil {
		docs[0].State(settings.FactBrokers, replicas.Setting("replicas"))
	}
	r.docs = append(r.docs, docs...)
}
