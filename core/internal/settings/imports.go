package settings

import (
	"cmp"
	"path"
	"strings"
)

// Import is a source of a container's variables other than its own definition: an env file, a Compose service or a ConfigMap.
type Import struct {
	// File is a result of CleanFileName. It is empty for a ConfigMap.
	File string
	// Service is the name of a Compose service in File, or empty for an env file.
	Service   string
	ConfigMap string
}

// String names the import in a message.
func (i Import) String() string {
	if i.Service != "" {
		return i.File + " (" + i.Service + ")"
	}
	return cmp.Or(i.File, "ConfigMap/"+i.ConfigMap)
}

// CleanFileName returns the shortest equivalent of name, with forward slashes.
func CleanFileName(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// Inherit adds an imported setting as an implied one, unless d sets or has inherited the key. It replaces an image's default.
func (d *Document) Inherit(imported *Setting) {
	if own := d.Find(imported.Key); own != nil && (!own.Implied() || own.isInherited) {
		return
	}
	at := d.Span.Start
	if len(d.Settings) > 0 {
		at = d.Settings[0].KeySpan.Start
	}
	d.Imply(imported.Key, imported.Value, at)
	inherited := d.Find(imported.Key)
	inherited.Value, inherited.Placeholder, inherited.isInherited = imported.Value, imported.Placeholder, true
}

// IsInherited reports whether Inherit added the setting, whose text is then in another document.
func (s *Setting) IsInherited() bool { return s.isInherited }
