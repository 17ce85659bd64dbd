package replan

import (
	_ "embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/internal/plan"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// legacyWordPairs lists, on each line, a word and every word that follows it in a comment of release 0.1.0 or 0.2.0. The words are
// as normalizeWords returns them.
//
//go:embed legacy_word_pairs.txt
var legacyWordPairs string

// renderLegacyVariants returns a planned file with the settings that releases 0.2.0 and 0.1.0 wrote differently.
func renderLegacyVariants(planned plan.Result, file *report.PlannedFile) []string {
	text := file.Text
	replace := func(pattern, replacement string) {
		text = regexp.MustCompile(pattern).ReplaceAllString(text, replacement)
	}
	switch path.Base(file.Name) {
	case "flume.conf":
		replace(`(hdfs\.path = )hdfs://(/)`, "$1$2")
		replace(`(?m)^.*\.interceptors\b.*\n`, "")
		replace(`%\{host\}`, "host1")
	case "start-flume.sh":
		replace(` --classpath "\$flume_conf"`, "")
		replace(`(?s)\nflume_conf=.*\nexec `, "\nexec ")
	case "alerts.md":
		replace(`unchanged for [^|]*`, "unchanged for 2 min ")
	case "kafka-env.sh":
		replace(`(?m)^export KAFKA_OPTS=.*\n`, "")
		replace(`(?m)^\[ "\$\(ulimit -n\)".*\n.*`, "ulimit -n "+file.Value("ulimit -n"))
	case "server.properties":
		replace(`(?m)^log\.retention\..*`, formatLongestRetention(planned))
		release020 := text
		replace(`(?m)^listeners=PLAINTEXT://[^,\n]*(:\d+)`, "listeners=PLAINTEXT://$1")
		replace(`(?m)^(listeners=.*,CONTROLLER://).*(:\d+)$`, "$1$2")
		replace(`(?m)^host\.name=.*\n`, "")
		return []string{release020, text}
	}
	return []string{text}
}

// formatLongestRetention returns the broker's default retention as legacy releases set it: the longest of any topic.
func formatLongestRetention(planned plan.Result) string {
	const millisPerMinute = 60_000
	var minutes int64
	for _, file := range planned.Files {
		millis, _ := strconv.ParseInt(file.Value("retention.ms"), 10, 64) // Files of other kinds have none.
		minutes = max(minutes, (millis+millisPerMinute-1)/millisPerMinute)
	}
	if minutes%60 == 0 {
		return fmt.Sprintf("log.retention.hours=%d", minutes/60)
	}
	return fmt.Sprintf("log.retention.minutes=%d", minutes)
}

// newCommentClassifier returns a function that reports whether a legacy release generated a comment line. Such a line is a heading's
// input, or is a complete or wrapped sentence in which every pair of adjacent words occurs in that release's comments.
func newCommentClassifier(topics []string) func(line string) bool {
	pairs := map[[2]string]bool{}
	for line := range strings.Lines(legacyWordPairs) {
		words := strings.Fields(line)
		for _, next := range words[1:] {
			pairs[[2]string{words[0], next}], pairs[[2]string{"", next}] = true, true
		}
		pairs[[2]string{"", words[0]}] = true
	}
	input := regexp.MustCompile(`^#   (\S+): (\S+|at least [\d,]+ consumers?)$`)
	quantity := regexp.MustCompile(`^([\d.,]+%?|[KMGTP]i?B(/s)?|B(/s)?|us|ms|s|min|h|d|days?)$`)
	return func(line string) bool {
		if match := input.FindStringSubmatch(line); match != nil {
			_, isField := workload.FieldAt(match[1])
			return isField || slices.Contains(topics, match[1])
		}
		const minWrappedWidth = 60
		if !strings.HasPrefix(line, "# ") || len(line) < minWrappedWidth && !strings.ContainsAny(line[len(line)-1:], ".:-") {
			return false
		}
		previous := ""
		for _, word := range normalizeWords(line[len("# "):], quantity) {
			isTopicPair := slices.Contains(topics, word) && pairs[[2]string{previous, "TOPIC"}]
			switch singular := strings.TrimSuffix(word, "s"); {
			case isTopicPair && !pairs[[2]string{previous, singular}]:
				previous = "TOPIC"
			case pairs[[2]string{previous, singular}]:
				previous = singular
			default:
				return false
			}
		}
		return true
	}
}

// normalizeWords removes punctuation, and replaces each run of numbers and units with "0".
func normalizeWords(text string, quantity *regexp.Regexp) (words []string) {
	for word := range strings.FieldsSeq(text) {
		if word = strings.Trim(word, `().,:;"`); quantity.MatchString(word) || word == "" {
			word = "0"
		}
		words = append(words, word)
	}
	return slices.Compact(words)
}
