package rates

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sluice/sluice/core/internal/diagnose/sniff"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// partition is one row of a consumer-groups table.
type partition struct {
	place
	id, end int64
	// committed is -1 where the group has no offset.
	committed int64
	// member is empty where nobody reads the partition.
	member string
}

func (p partition) lag() int64 {
	if p.committed < 0 {
		return 0
	}
	return max(0, p.end-p.committed)
}

// table is one group's rows for one topic, at one time.
type table struct {
	group, topic string
	at           timestamp
	rows         []partition
	byID         map[int64]partition
	// showsMembers is false where the column was cut off.
	showsMembers bool
}

func (t *table) getTimestamp() timestamp { return t.at }

func (t *table) label() string {
	if t.group == "" {
		return "the group on topic " + strconv.Quote(t.topic)
	}
	return fmt.Sprintf("group %q on topic %q", t.group, t.topic)
}

func (t *table) sum(of func(partition) int64) (total int64) {
	for _, row := range t.rows {
		total += of(row)
	}
	return total
}

// readLag returns a series for each group and topic, oldest first.
func (a *analysis) readLag(docs []*settings.Document) (all [][]*table) {
	index := map[[2]string]int{}
	readers := map[*source.File]*tableReader{}
	for _, doc := range docs {
		reader := cmp.Or(readers[doc.File], &tableReader{})
		readers[doc.File] = reader
		tables, invalidLine := reader.readTables(doc)
		if len(tables) == 0 {
			a.skipDocument(doc, fmt.Sprintf("%s has no row of kafka-consumer-groups --describe below a heading.", doc.File.Name))
		} else if invalidLine > 0 {
			a.skipOnce(report.Skipped{File: doc.File.Name, Line: invalidLine, Reason: report.SkipUnsupported, PreventsPass: true,
				Message: fmt.Sprintf("Line %d of %s does not fit the table's heading, and is left out of the totals.",
					invalidLine, doc.File.Name)})
		}
		for _, t := range tables {
			id := [2]string{t.group, t.topic}
			if _, seen := index[id]; !seen {
				index[id], all = len(all), append(all, nil)
			}
			all[index[id]] = append(all[index[id]], t)
		}
	}
	for i, series := range all {
		all[i] = a.orderTables(series)
	}
	return all
}

// columns is the heading of a table.
type columns struct {
	// indexes are by the column's name in today's tool.
	indexes map[string]int
	// delimiter is the comma of Kafka 0.9 or of a CSV export, or a semicolon. It is 0 where white space or bars separate cells.
	delimiter rune
}

func readHeading(line string) columns {
	older := strings.NewReplacer("CURRENT OFFSET", "CURRENT-OFFSET", "LOG END OFFSET", "LOG-END-OFFSET", "OWNER", "CONSUMER-ID", "Owner", "CONSUMER-ID",
		"Group", "GROUP", "Topic", "TOPIC", "Pid", "PARTITION", "Offset", "CURRENT-OFFSET", "logSize", "LOG-END-OFFSET")
	found := columns{indexes: map[string]int{}}
	if index := strings.IndexAny(line, ",;"); index >= 0 && strings.Count(line, line[index:index+1]) > 2 {
		found.delimiter = rune(line[index])
	}
	for i, name := range found.splitCells(older.Replace(line)) {
		found.indexes[name] = i
	}
	return found
}

func (c columns) splitCells(line string) []string {
	line = strings.TrimPrefix(line, source.BOM)
	if c.delimiter == 0 {
		return strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' || unicode.IsSpace(r) || r == '|' || r == '"' })
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.TrimLeadingSpace = c.delimiter, true
	cells, _ := reader.Read() // A line that is not CSV is no row.
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

func (c columns) text(row []string, name string) (string, bool) {
	if i, ok := c.indexes[name]; ok && i < len(row) {
		return row[i], true
	}
	return "", false
}

// number returns -1 for a cell that is absent or not a whole number.
func (c columns) number(row []string, name string) int64 {
	text, _ := c.text(row, name)
	n, err := strconv.ParseUint(text, 10, 50)
	if err == nil {
		return int64(n)
	}
	if count, err := units.ParseCount(text); err == nil && count < 1<<50 && !strings.ContainsAny(text, "eE") {
		return count
	}
	return -1
}

// isAligned reports whether the cells of a row agree with each other, which they do not if a separator has shifted them.
func (c columns) isAligned(row []string, p partition) bool {
	if topic, hasColumn := c.text(row, "TOPIC"); hasColumn && topic == "" {
		return false
	}
	if text, _ := c.text(row, "CURRENT-OFFSET"); p.committed < 0 {
		return slices.Contains([]string{"", "-", "unknown", "-1"}, text)
	}
	return len(row) <= len(c.indexes) || c.number(row, "LAG") == p.lag() || p.committed > p.end
}

// tableReader reads the lag documents of one file.
type tableReader struct {
	// group is the --group of the last command. Tools from 0.10 to 2.2 print no GROUP column.
	group string
}

func (r *tableReader) readGroupOption(line string) {
	if _, rest, found := strings.Cut(line, "--group"); found {
		name, _, _ := strings.Cut(strings.TrimLeft(rest, "= "), " ")
		r.group = strings.Trim(name, "\"';\r")
	}
}

// readTables also returns the number of the first line that looks like a row and is none, or 0.
func (r *tableReader) readTables(doc *settings.Document) (tables []*table, invalidLine int) {
	for _, line := range slices.Backward(listLinesAbove(doc)) {
		r.readGroupOption(line)
	}
	var heading columns
	at := findTimestampAbove(doc)
	// timestampsBelow has, for the first so many tables, the first timestamp below each.
	var timestampsBelow []timestamp
	open := map[[2]string]*table{}
	for number := doc.File.LineAt(doc.Span.Start); number <= doc.File.LineAt(doc.Span.End); number++ {
		span := doc.File.Line(number)
		span = source.Span{Start: span.Start, End: max(span.Start, min(span.End, doc.Span.End))}
		line := sniff.WithoutColours(doc.File.Slice(span))
		if sniff.IsLagHeading(line) {
			heading, at = readHeading(line), cmp.Or(findLastTimestamp(line), at)
			continue
		}
		row := heading.splitCells(line)
		p := partition{place: place{doc.File, span}, id: heading.number(row, "PARTITION"), end: heading.number(row, "LOG-END-OFFSET"), committed: heading.number(row, "CURRENT-OFFSET")}
		if p.id < 0 || p.end < 0 || !heading.isAligned(row, p) {
			r.readGroupOption(line)
			isFullRow := p.id >= 0 && len(row) > heading.indexes["LOG-END-OFFSET"] && !strings.Contains(line, ":")
			if found := findLastTimestamp(line); found.isKnown() && !isFullRow {
				at = found
				timestampsBelow = append(timestampsBelow, slices.Repeat([]timestamp{at}, len(tables)-len(timestampsBelow))...)
			} else if invalidLine == 0 && (p.id >= 0 || p.end >= 0) {
				invalidLine = number
			}
			continue
		}
		member, showsMembers := heading.text(row, "CONSUMER-ID")
		if member != "-" && member != "none" {
			p.member = member
		}
		group, _ := heading.text(row, "GROUP")
		group = cmp.Or(group, r.group)
		topic, _ := heading.text(row, "TOPIC")
		t := open[[2]string{group, topic}]
		if t == nil || t.has(p.id) || t.at != at {
			t = &table{group: group, topic: topic, at: at, byID: map[int64]partition{}, showsMembers: showsMembers}
			open[[2]string{group, topic}], tables = t, append(tables, t)
		}
		t.rows, t.byID[p.id] = append(t.rows, p), p
	}
	// Where the first table has no timestamp above it and the last has one below, each timestamp follows its table.
	if len(tables) > 0 && !tables[0].at.isKnown() && len(timestampsBelow) == len(tables) {
		for i, t := range tables {
			t.at = timestampsBelow[i]
		}
	}
	return tables, invalidLine
}

func (t *table) has(id int64) bool {
	_, found := t.byID[id]
	return found
}
