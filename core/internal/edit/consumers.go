package edit

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/forms/structured"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// consumerIndex records what reads a file's entries from outside them.
type consumerIndex struct {
	// containers lists those that import each env file, and each ConfigMap or Secret.
	containers map[location][]consumer
	// references lists the files of a directory that expand a variable or a Spring property.
	references map[location][]string
	// images has the image of each Compose service, and derived lists the services that inherit from each.
	images  map[settings.Import]string
	derived map[settings.Import][]composeService
	// contents has the content of each file by its cleaned name.
	contents map[string]string
}

// location names a file, a Kubernetes resource or a referenced path within a directory.
type location struct{ directory, name string }

// consumer is a container that imports variables.
type consumer struct {
	name, image string
	// key is the one variable that it imports, or empty for all of them.
	key string
	// expanded names the variables that its other settings expand.
	expanded []string
	// earlierFiles are the env files that it imports before this one, and whose values this one overrides.
	earlierFiles []string
}

func locateFile(name string) location {
	name = settings.CleanFileName(name)
	return location{path.Dir(name), path.Base(name)}
}

func indexConsumers(files []File) *consumerIndex {
	index := &consumerIndex{
		containers: map[location][]consumer{}, references: map[location][]string{},
		images: map[settings.Import]string{}, derived: map[settings.Import][]composeService{}, contents: map[string]string{},
	}
	for _, file := range files {
		at := locateFile(file.Name)
		index.contents[settings.CleanFileName(file.Name)] = file.Content
		text := source.New(file.Name, file.Content)
		if strings.Contains(text.Text, "${spring.") {
			for _, name := range settings.ListReferences(text.Text) {
				key := location{at.directory, normalizePath(name)}
				index.references[key] = append(index.references[key], file.Name)
			}
		}
		isYAML := slices.Contains([]string{".yml", ".yaml", ".json"}, path.Ext(at.name))
		mayInterpolate := strings.Contains(text.Text, "services") && strings.Contains(text.Text, "KAFKA_")
		mayImport := source.ContainsOne(text.Text, "env_file", "envFrom", "KeyRef", "extends") || strings.Contains(at.name, ".override.")
		if !isYAML || !mayInterpolate && !mayImport {
			continue
		}
		docs, _, _ := structured.ParseTemplate(text.Whole()) // A file that does not parse starts no container.
		for _, root := range docs {
			index.addContainers(root, "", at.directory)
			index.addServices(root, file.Name)
		}
	}
	return index
}

func (x *consumerIndex) addContainers(n *yamltree.Node, name, directory string) {
	if n.Get("image") != nil || n.Get("build") != nil || n.Get("env_file") != nil {
		x.addContainer(n, name, directory)
		return
	}
	for _, item := range n.Items {
		x.addContainers(item, item.Get("name").String(), directory)
	}
	for _, p := range n.Pairs {
		if !strings.HasPrefix(p.Key.Text, "x-") {
			x.addContainers(p.Value, p.Key.Text, directory)
		}
	}
}

func (x *consumerIndex) addContainer(n *yamltree.Node, name, directory string) {
	container := consumer{name: name, image: cmp.Or(n.Get("image").String(), name)}
	add := func(from location, key string) {
		imported := container
		imported.key = key
		x.containers[from] = append(x.containers[from], imported)
	}
	walkScalars(n, "", func(key, text string) {
		for reference := range settings.ScanReferences(text) {
			isPassedThrough := key == reference.Name || strings.HasPrefix(text, reference.Name+"=")
			switch isInterpolated := reference.Opening == "$" || reference.Opening == "${"; {
			case !isInterpolated:
				container.expanded = append(container.expanded, reference.Name)
			case isPassedThrough:
				add(location{directory, ".env"}, reference.Name)
			default:
				interpolated := location{directory, reference.Name}
				x.references[interpolated] = append(x.references[interpolated], name)
			}
		}
	})
	envFiles := structured.ListEnvFiles(n)
	for i, fileName := range envFiles {
		container.earlierFiles = envFiles[:i]
		add(locateFile(fileName), "")
	}
	for kind, field := range map[string]string{"ConfigMap/": "configMap", "Secret/": "secret"} {
		for _, item := range structured.ListItems(n.Get("envFrom")) {
			if imported := item.Get(field + "Ref"); imported != nil {
				add(location{directory, kind + imported.Get("name").String()}, "")
			}
		}
		for _, item := range structured.ListItems(n.Get("env")) {
			if imported := item.Get("valueFrom", field+"KeyRef"); imported != nil {
				add(location{directory, kind + imported.Get("name").String()}, imported.Get("key").String())
			}
		}
	}
}

func walkScalars(n *yamltree.Node, key string, visit func(key, text string)) {
	visit(key, n.Text)
	for _, item := range n.Items {
		walkScalars(item, "", visit)
	}
	for _, p := range n.Pairs {
		walkScalars(p.Value, p.Key.Text, visit)
	}
}

// checkConsumers returns an error if a change to an entry of the named file would reach another component.
func (s *FileSet) checkConsumers(fileName string, changed entry) error {
	at, key := locateFile(fileName), changed.Key
	resource, dataKey, isData := strings.Cut(key, ".data.")
	if !isData {
		resource, dataKey, isData = strings.Cut(key, ".stringData.")
	}
	switch {
	case isData:
		at.name, key = resource, dataKey
	case strings.HasPrefix(key, "services.") && changed.doc.FromYAML:
		return s.getConsumers().checkDerivedServices(fileName, key)
	case strings.HasPrefix(key, "spring."):
		for _, name := range s.getConsumers().references[location{at.directory, normalizePath(key)}] {
			if name != fileName {
				return fmt.Errorf("the edit would also change %s, which expands %s", name, key)
			}
		}
		return nil
	case changed.doc.Form != string(shell.EnvFile):
		return nil
	}
	index := s.getConsumers()
	if services := index.references[location{at.directory, key}]; at.name == ".env" && len(services) > 0 {
		return fmt.Errorf("the edit would also change the service %s, which expands %s", services[0], key)
	}
	var first *consumer
	for _, c := range index.containers[at] {
		switch {
		case c.key != "" && c.key != key:
		case slices.Contains(c.expanded, key) && !strings.HasSuffix(key, "_OPTS"):
			return fmt.Errorf("the edit would also change the container %s, which expands %s", c.name, key)
		case first == nil:
			first = &c
		case first.image != c.image:
			return fmt.Errorf("the containers %s and %s run different images, and both read %s from %s", first.name, c.name, key, at.name)
		}
	}
	return nil
}

// checkOverrides returns an error if a variable that is added to the named env file would override that of an earlier one in env_file.
func (s *FileSet) checkOverrides(fileName string, added entry) error {
	if added.doc.Form != string(shell.EnvFile) {
		return nil
	}
	index := s.getConsumers()
	for _, c := range index.containers[locateFile(fileName)] {
		for _, name := range c.earlierFiles {
			earlier, err := readContent(source.New(name, index.contents[name]), "")
			if err == nil && earlier.entries[added.Key] != nil {
				return fmt.Errorf("the edit would override %s from %s in the container %s", added.Key, name, c.name)
			}
		}
	}
	return nil
}
