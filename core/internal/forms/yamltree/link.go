package yamltree

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// anchor is shared by an anchored node and its aliases.
type anchor struct{ aliases []source.Span }

// linkChildren sets the parent of every descendant. It copies the nodes that an alias or a merge key
// brings in, so that each use of an anchor has its own path.
func (n *Node) linkChildren() {
	if n.aliased {
		n.Items = slices.Clone(n.Items)
		n.Pairs = slices.Clone(n.Pairs)
	}
	for i, item := range n.Items {
		if n.aliased {
			item = item.copyAliased()
			n.Items[i] = item
		}
		item.parent = n
		if item.Kind >= List {
			item.name = cmp.Or(item.Get("name").String(), strconv.Itoa(i))
			item.linkChildren()
		}
	}
	for i, p := range n.Pairs {
		if n.aliased || p.holder != n {
			p = &Pair{Key: p.Key, Value: p.Value.copyAliased(), holder: p.holder, index: p.index}
			n.Pairs[i] = p
		}
		p.Value.parent = n
		p.Value.name = p.Key.Text
		p.Value.linkChildren()
	}
}

func (n *Node) copyAliased() *Node {
	duplicate := *n
	duplicate.aliased = true
	return &duplicate
}

// GetPath returns the keys from the root to the node, joined by dots. The root of a Kubernetes
// resource is named by its kind and name, as in "ConfigMap/kafka.data".
func (n *Node) GetPath() string {
	if n.parent != nil {
		return joinPath(n.parent.GetPath(), n.name)
	}
	return n.name
}

// joinPath stops extending a long path, which keeps the paths of a deep tree linear in its size.
func joinPath(scope, key string) string {
	if len(scope) > maxPathLength {
		return scope
	}
	return settings.JoinPath(scope, key)
}

const maxPathLength = 1000

func (n *Node) linkRoot() {
	if kind := n.Get("kind"); kind.Is(Scalar) {
		n.name = kind.Text + "/" + n.Get("metadata", "name").String()
	}
	n.linkChildren()
}

// walkWritten visits the node and its descendants as the text has them, without following aliases.
func (n *Node) walkWritten(visit func(*Node)) {
	if n.aliased {
		return
	}
	visit(n)
	for _, item := range n.Items {
		item.walkWritten(visit)
	}
	for _, p := range n.own {
		p.Value.walkWritten(visit)
	}
}

// CheckMerges returns a *SyntaxError for the first merge key whose value is neither a map nor a list of maps.
func (n *Node) CheckMerges() (err error) {
	isNotMap := func(value *Node) bool { return value.Kind != Map }
	n.walkWritten(func(node *Node) {
		for _, p := range node.own {
			if err != nil || p.Key.Text != "<<" || p.Key.style != 0 || settings.HasPlaceholder(p.Value.Text) {
				continue
			}
			if p.Value.Kind < List || slices.ContainsFunc(p.Value.Items, isNotMap) {
				const problem = "a merge key refers to an empty anchor or to a value that is not a map"
				err = &SyntaxError{Line: p.span(), Problem: problem, IsMerge: true}
			}
		}
	})
	return err
}
