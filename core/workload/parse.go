package workload

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/units"
)

// mostErrors keeps a file that is no workload at all from filling the screen.
const mostErrors = 20

const notAList = `expected a list under "streams:", each stream starting with "- topic: name"`

// Parse reads sluice.yaml or its JSON form. Its error names the field, the line and what is
// allowed: see ErrorsOf.
func Parse(name, content string) (*Workload, error) {
	// Text copied from a web page is indented with no-break spaces.
	text := strings.ReplaceAll(strings.TrimPrefix(source.New(name, content).Text, source.BOM), "\u00A0", " ")
	r := reader{Workload: &Workload{}, file: &source.File{Name: name, Text: text}, places: map[string]int{}}
	documents, err := yamltree.Parse(r.file.Whole())
	if syntax, ok := errors.AsType[*yamltree.SyntaxError](err); ok {
		message := "this is not valid YAML: " + syntax.Problem
		switch line := r.file.Slice(syntax.Line); {
		case strings.HasPrefix(line, "```"):
			message += " (remove the ``` lines around it)"
		case strings.Contains(line, "\t"):
			message += " (indent with spaces, not tabs)"
		case compiled(`(?m)^[ -]*\w+：`).MatchString(text):
			message += ` (a field's name ends in a full-width colon: write ": ")`
		}
		r.fail(syntax.Line.Start, "", message)
	} else if err != nil {
		return nil, err
	}
	r.read(documents)
	if len(r.errs) > 0 {
		return nil, r.errs
	}
	return r.Workload, nil
}

// UnmarshalJSON reads the JSON form of sluice.yaml.
func (w *Workload) UnmarshalJSON(text []byte) error {
	parsed, err := Parse("workload", string(text))
	if err == nil {
		*w = *parsed
	}
	return err
}

type reader struct {
	*Workload
	file *source.File
	// places holds the offset of each field and section that the file has.
	places map[string]int
	errs   Errors
	// isGenerated is true for JSON and for a file with formatVersion, where a rate such as 1.125 may have been written by a program.
	isGenerated bool
}

func (r *reader) fail(offset int, path, message string) {
	if len(r.errs) < mostErrors {
		line, column := r.file.Position(offset)
		path = fmt.Sprintf("%.80s", maskCredentials(path))
		r.errs = append(r.errs, &Error{File: r.file.Name, Line: line, Column: column, Path: path, Message: message})
	}
}

func (r *reader) read(documents []*yamltree.Node) {
	for _, root := range documents {
		if _, second := r.places[""]; second && root.Kind != yamltree.Null {
			r.fail(root.Start, "", "this is a second YAML document, and a file holds one workload")
		} else if root.Kind != yamltree.Null {
			hasFormatVersion := slices.ContainsFunc(root.Pairs, func(pair *yamltree.Pair) bool { return pair.Key.Text == "formatVersion" })
			r.isGenerated = hasFormatVersion || json.Valid([]byte(r.file.Text))
			r.section("", root)
		}
	}
	if len(r.errs) > 0 {
		return
	}
	for _, conflict := range r.conflicts() {
		path := conflict.Path
		for _, there := r.places[path]; !there && path != ""; _, there = r.places[path] {
			path = path[:max(0, strings.LastIndexByte(path, '.'))]
		}
		r.fail(r.places[path], conflict.Path, conflict.Message)
	}
}

// entries calls visit with the path of each entry of a map.
func (r *reader) entries(path string, node *yamltree.Node, visit func(path string, pair *yamltree.Pair)) {
	if node.Kind != yamltree.Map && node.Kind != yamltree.Null {
		r.fail(node.Start, path, `expected fields here, each written as "name: value" with a space after the colon`)
	}
	for _, pair := range node.Pairs {
		if len(r.errs) == mostErrors {
			return
		}
		child := strings.TrimPrefix(path+"."+pair.Key.Text, ".")
		if earlier, repeated := r.places[child]; repeated {
			r.fail(pair.Key.Start, child, fmt.Sprintf("it is already set on line %d: keep one", r.file.LineAt(earlier)))
			continue
		}
		r.places[child] = pair.Key.Start
		visit(child, pair)
	}
}

func (r *reader) section(path string, node *yamltree.Node) {
	if _, placed := r.places[path]; !placed {
		r.places[path] = node.Start
	}
	r.emptyConsumer, r.emptyFlume = r.emptyConsumer || path == "consumer", r.emptyFlume || path == "flume"
	r.entries(path, node, func(child string, pair *yamltree.Pair) {
		selected := selectRateField(child, pair.Value.Text)
		switch s, known := r.find(selected); {
		case known && s.Kind == KindByteRate && s.stated():
			r.fail(pair.Key.Start, child, describeDuplicateRate(selected))
		case known:
			r.field(s, pair.Value)
		case child == "$schema":
		case child == "streams":
			r.streams(pair.Value)
		case isSection(child):
			r.section(child, pair.Value)
		case strings.HasPrefix(pair.Key.Text, "streams["):
			r.fail(pair.Key.Start, child, notAList)
		default:
			r.fail(pair.Key.Start, child, unknownField(child))
		}
	})
}

func (r *reader) streams(node *yamltree.Node) {
	switch {
	case node.Kind == yamltree.Null:
	case node.Kind != yamltree.List:
		r.fail(node.Start, "streams", notAList)
	case len(node.Items) > MostStreams:
		r.fail(node.Start, "streams", tooManyStreams())
	default:
		r.Streams = make([]Stream, len(node.Items))
		for i, item := range node.Items {
			r.section(strings.TrimSuffix(StreamPath(i, ""), "."), item)
		}
	}
}

func (r *reader) field(s slot, node *yamltree.Node) {
	switch target := s.value.(type) {
	case *[]string:
		if node.Kind != yamltree.List && node.Kind != yamltree.Null {
			r.fail(node.Start, s.Path, `expected a list of globs, like ["conf/*.conf"]`)
		}
		for _, item := range node.Items {
			r.scalar(s.Path, item, func(text string) error { *target = append(*target, text); return nil })
		}
	case *map[string]string:
		*target = map[string]string{}
		r.entries(s.Path, node, func(path string, pair *yamltree.Pair) {
			r.scalar(path, pair.Value, func(text string) error {
				(*target)[pair.Key.Text] = text
				return s.redactError(s.checkChoice(text), text)
			})
		})
	case *units.Rate:
		r.scalar(s.Path, node, func(text string) error {
			if isQuoted := source.IsQuoted(r.file.Slice(node.Span)); r.isGenerated && !isQuoted {
				text = units.DisambiguateDecimal(text)
			}
			return s.set(text)
		})
	default:
		r.scalar(s.Path, node, s.set)
	}
}

// scalar hands over a value's own text, so that version 1.10 is not read as the number 1.1.
func (r *reader) scalar(path string, node *yamltree.Node, store func(string) error) {
	switch {
	case node.Kind == yamltree.Null:
	case node.Kind != yamltree.Scalar:
		r.fail(node.Start, path, "expected one value, not a list or fields")
	case !utf8.ValidString(r.file.Slice(node.Span)) || !utf8.ValidString(node.Text):
		r.fail(node.Start, path, "the value is not UTF-8: save the file in that encoding")
	default:
		if err := store(node.Text); err != nil {
			r.fail(node.Start, path, err.Error())
		}
	}
}
