package edit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/structured"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/settings"
)

// composeService is a node in the graph of extends and override files.
type composeService struct {
	id settings.Import
	// image is empty if the service inherits it.
	image string
	// variables names those that the service sets itself.
	variables []string
}

func (x *consumerIndex) addServices(root *yamltree.Node, fileName string) {
	services := root.Get("services")
	if !services.Is(yamltree.Map) {
		return
	}
	for _, p := range services.Pairs {
		if !p.Value.Is(yamltree.Map) {
			continue
		}
		service := composeService{
			id:    settings.Import{File: settings.CleanFileName(fileName), Service: p.Key.Text},
			image: p.Value.Get("image").String(),
		}
		x.images[service.id] = service.image
		base, found := structured.FindBaseService(p.Value, p.Key.Text)
		if !found {
			continue
		}
		if environment := p.Value.Get("environment"); environment != nil {
			for _, s := range yamltree.Variables(environment, "compose").Settings {
				service.variables = append(service.variables, s.Key)
			}
		}
		x.derived[base] = append(x.derived[base], service)
	}
}

// checkDerivedServices returns an error if another service inherits the variable at entryPath, below "services". A service's entry in
// an override file is the same service, unless it changes the image.
func (x *consumerIndex) checkDerivedServices(fileName, entryPath string) error {
	name, variable, isVariable := strings.Cut(strings.TrimPrefix(entryPath, "services."), ".environment.")
	if !isVariable {
		return nil
	}
	base := settings.Import{File: settings.CleanFileName(fileName), Service: name}
	for _, service := range x.derived[base] {
		isOverride := service.id.Service == name && strings.Contains(path.Base(service.id.File), ".override.")
		isSameService := isOverride && (service.image == "" || service.image == x.images[base])
		if !isSameService && !slices.Contains(service.variables, variable) {
			return fmt.Errorf("%s inherits %s from %s", service.id, variable, base)
		}
	}
	return nil
}
