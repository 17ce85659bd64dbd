// Package yamltree gives YAML and JSON as a tree whose nodes know their spans, and edits it in place.
package yamltree

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/sluice/sluice/core/internal/limits"
	"github.com/sluice/sluice/core/internal/source"
)

// SyntaxError is text that is not YAML.
type SyntaxError struct {
	Line    source.Span
	Problem string
	// IsMerge marks well-formed text with a merge key that loaders reject.
	IsMerge bool
}

func (e *SyntaxError) Error() string { return e.Problem }

// Parse returns the documents of a section. It fails with a *SyntaxError or a *limits.Error.
func Parse(section source.Section) (roots []*Node, err error) {
	if err := limits.YAMLSize.Check(section.File.Name, section.End-section.Start); err != nil {
		return nil, err
	}
	b := builder{section: section, text: section.Text[:section.End], built: map[*yaml.Node]*Node{}}
	b.lines = make([]source.Span, 0, section.LineCount())
	for line := range section.Lines {
		b.lines = append(b.lines, line)
	}
	text := strings.Map(readable, section.String())
	// The parser refuses two of JSON's escapes, so it gets stand-ins of their width.
	if b.jsonEscapes = source.ContainsOne(text, `\/`, `\ud`, `\uD`) && json.Valid([]byte(text)); b.jsonEscapes {
		text = strings.NewReplacer(`\\`, `\\`, `\/`, "//", `\ud`, `\u0`, `\uD`, `\u0`).Replace(text)
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, b.syntaxError(err)
		}
		for _, content := range document.Content {
			root := b.build(new(Node), content, 1)
			if err := errors.Join(limits.YAMLDepth.Check(section.File.Name, root.height), limits.YAMLAlias.Check(section.File.Name, b.aliased)); err != nil {
				return nil, err
			}
			root.linkRoot()
			roots = append(roots, root)
		}
	}
}

// readable replaces, one for one, what the parser would refuse or count as a line break: GBK in a
// comment, say.
func readable(r rune) rune {
	if r == utf8.RuneError || r == '\u2028' || r == '\u2029' || r == '\ufeff' || unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' {
		return '?'
	}
	return r
}

// bytesPerNode makes a long scalar weigh more in the limit on aliases.
const bytesPerNode = 16

type builder struct {
	section source.Section
	text    string
	lines   []source.Span
	built   map[*yaml.Node]*Node
	aliased int
	// jsonEscapes marks JSON whose strings are decoded from the text, and not by the parser.
	jsonEscapes bool
	// cursor is the last position found. Nodes come in order, so one long line stays linear.
	cursor struct{ line, column, offset int }
}

func (b *builder) syntaxError(err error) error {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.Contains(problem, "exceeded max depth") {
		return &limits.Error{File: b.section.File.Name, Limit: limits.YAMLDepth}
	}
	number := 1
	if rest, found := strings.CutPrefix(problem, "line "); found {
		digits, text, _ := strings.Cut(rest, ": ")
		number, _ = strconv.Atoi(digits)
		problem = text
	}
	return &SyntaxError{Line: b.lines[min(max(number, 1), len(b.lines))-1], Problem: problem}
}

func (b *builder) offset(n *yaml.Node) int {
	if n.Line < 1 || n.Line > len(b.lines) {
		return len(b.text)
	}
	line, c := b.lines[n.Line-1], &b.cursor
	if c.line != n.Line || c.column > n.Column {
		c.line, c.column, c.offset = n.Line, 1, line.Start
	}
	for ; c.column < n.Column && c.offset < line.End; c.column++ {
		_, size := utf8.DecodeRuneInString(b.text[c.offset:])
		c.offset += size
	}
	return c.offset
}

func (b *builder) build(n *Node, from *yaml.Node, depth int) *Node {
	start := b.offset(from)
	*n = Node{Start: start, End: start, Kind: Null, section: &b.section, size: 1, height: 1}
	switch {
	case depth > limits.YAMLDepth.Most:
		n.height = depth
	case from.Kind == yaml.AliasNode:
		if target := b.built[from.Alias]; target != nil { // An alias inside its own anchor stays null.
			*n = *target
			b.aliased = min(b.aliased+target.size, limits.YAMLAlias.Most+1)
		}
		n.Written = source.Span{Start: start, End: min(start+1+len(from.Value), len(b.text))}
		n.aliased = true
		if n.anchor != nil {
			n.anchor.aliases = append(n.anchor.aliases, n.Written)
		}
		if n.Kind == Null {
			n.Span = n.Written
		}
		return n
	case from.Kind == yaml.ScalarNode:
		b.scalar(n, from)
	default:
		b.collection(n, from, depth)
	}
	if n.Written = (source.Span{Start: start, End: n.End}); from.Anchor != "" {
		n.anchor = &anchor{}
		b.built[from] = n
	}
	return n
}

func (b *builder) collection(n *Node, from *yaml.Node, depth int) {
	n.Kind, n.flow = List, from.Style&yaml.FlowStyle != 0
	n.Items = make([]*Node, 0, len(from.Content))
	nodes := make([]Node, len(from.Content))
	for i, content := range from.Content {
		child := b.build(&nodes[i], content, depth+1)
		n.Items, n.End = append(n.Items, child), max(n.End, child.Written.End)
		n.size, n.height = min(n.size+child.size, limits.YAMLAlias.Most+1), max(n.height, child.height+1)
	}
	if n.flow {
		n.End += strings.IndexAny(b.text[n.End:], "]}") + 1
	}
	if from.Kind != yaml.MappingNode {
		return
	}
	children := n.Items
	n.Kind, n.Items = Map, nil
	n.own = make([]*Pair, len(children)/2)
	pairs := make([]Pair, len(n.own))
	for i := range pairs {
		pairs[i] = Pair{Key: children[2*i], Value: children[2*i+1], holder: n, index: i}
		n.own[i] = &pairs[i]
	}
	if b.aliased <= limits.YAMLAlias.Most {
		n.merge()
	}
}
