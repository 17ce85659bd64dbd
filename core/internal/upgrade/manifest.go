package upgrade

import (
	"iter"

	"github.com/sluice/sluice/core/internal/forms/structured"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/source"
)

type manifestCache struct {
	roots map[*source.File][]*yamltree.Node
}

// parseManifest returns the YAML documents of a file, or none if it does not parse.
func (u *upgrade) parseManifest(file *source.File) []*yamltree.Node {
	cache := rule.Shared(u.Pass, func(*rule.Pass) *manifestCache { return &manifestCache{map[*source.File][]*yamltree.Node{}} })
	roots, isCached := cache.roots[file]
	if !isCached {
		roots, _, _ = structured.ParseTemplate(file.Whole())
		cache.roots[file] = roots
	}
	return roots
}

// listNodes yields each of roots and their descendants, parents first.
func listNodes(roots ...*yamltree.Node) iter.Seq[*yamltree.Node] {
	return func(yield func(*yamltree.Node) bool) {
		var visit func(*yamltree.Node) bool
		visit = func(n *yamltree.Node) bool {
			continues := yield(n)
			for _, item := range n.Items {
				continues = continues && visit(item)
			}
			for _, pair := range n.Pairs {
				continues = continues && visit(pair.Value)
			}
			return continues
		}
		for _, root := range roots {
			if root != nil && !visit(root) {
				return
			}
		}
	}
}

// listItems returns the items of a list, which may be nil.
func listItems(n *yamltree.Node) []*yamltree.Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// listNames returns the keys of a map or the scalars of a list, the two forms of Compose's depends_on and networks.
func listNames(n *yamltree.Node) (names []string) {
	for _, item := range listItems(n) {
		names = append(names, item.Text)
	}
	if n.Is(yamltree.Map) {
		for _, pair := range n.Pairs {
			names = append(names, pair.Key.Text)
		}
	}
	return names
}

func locateNode(n *yamltree.Node, key string) rule.Location {
	return rule.Location{File: n.Section().File, Span: n.Written, Key: key}
}
