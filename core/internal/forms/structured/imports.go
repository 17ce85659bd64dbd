package structured

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/settings"
)

// FindBaseService returns the Compose service whose definition the named service inherits: the one that it extends,
// or in a file such as compose.override.yaml the one with the same name in compose.yaml.
func FindBaseService(service *yamltree.Node, name string) (base settings.Import, found bool) {
	fileName := settings.CleanFileName(service.Section().File.Name)
	if extends := service.Get("extends"); extends != nil {
		base = settings.Import{File: fileName, Service: cmp.Or(extends.Get("service").String(), extends.Text)}
		if other := extends.Get("file").String(); other != "" {
			base.File = path.Join(path.Dir(fileName), other)
		}
		return base, base.Service != ""
	}
	stem, extension, isOverride := strings.Cut(path.Base(fileName), ".override.")
	return settings.Import{File: path.Join(path.Dir(fileName), stem+"."+extension), Service: name}, isOverride && name != ""
}

// ListEnvFiles returns the cleaned names of the files in a Compose service's env_file, in order.
func ListEnvFiles(service *yamltree.Node) (names []string) {
	directory := path.Dir(settings.CleanFileName(service.Section().File.Name))
	for _, item := range ListItems(service.Get("env_file")) {
		names = append(names, settings.CleanFileName(path.Join(directory, cmp.Or(item.Get("path").String(), item.Text))))
	}
	return names
}

// ListItems returns the items of a list, or a scalar as the only item.
func ListItems(n *yamltree.Node) []*yamltree.Node {
	switch {
	case n.Is(yamltree.List):
		return n.Items
	case n.Is(yamltree.Scalar):
		return []*yamltree.Node{n}
	default:
		return nil
	}
}

// listImports returns the imports of a container, highest precedence first.
func listImports(container *yamltree.Node, name string) (imports []settings.Import) {
	if base, found := FindBaseService(container, name); found {
		imports = append(imports, base)
	}
	for _, fileName := range slices.Backward(ListEnvFiles(container)) {
		imports = append(imports, settings.Import{File: fileName})
	}
	for _, item := range slices.Backward(ListItems(container.Get("envFrom"))) {
		if configMap := item.Get("configMapRef", "name").String(); configMap != "" && item.Get("prefix") == nil {
			imports = append(imports, settings.Import{ConfigMap: configMap})
		}
	}
	return imports
}
