package secret

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/source"
)

// assignedValue returns the key before a separator, and what follows the separator if that key names a secret.
func assignedValue(text string, separator, width int, wholeLines bool) (key string, value source.Span) {
	before, key := wordBefore(text, separator)
	lead := strings.TrimRight(before, " \t#!-/\u00a0")
	startsLine := wholeLines && (lead == "" && separator <= longestKey || strings.HasSuffix(lead, "\n") || strings.HasSuffix(lead, "\r"))
	isYAML := startsLine && text[separator] == ':'
	switch {
	case text[separator] == ':' && isProviderPath(before):
		return "", source.Span{}
	case key == "value":
		key = variableName(text, before, separator)
	case isYAML && (key == "key" || key == "info" || key == "config"):
		key = parentKey(text, separator) + "." + key
	}
	isSecret := IsKey(key)
	if !isSecret && !isJAASUser(before, key) {
		return key, source.Span{}
	}
	start := source.Skip(text, separator+width, blanks)
	if isYAML {
		start = skipYAMLProperties(text, start)
	} else {
		start = skipLineWrap(text, start)
	}
	switch {
	case openingQuote(text[start:]) != "":
		return key, extendOverWrap(text, start, insideQuotes(text, start, isYAML))
	case !isSecret && !strings.Contains(before, " required"), isKafkasOwn(key, keynames.Leading(text[start:])):
		return key, source.Span{}
	case isYAML && key == "secrets" && hasAnyPrefix(text[source.Skip(text, start, " \r\n"):], "- ", "["): // Compose lists them by name.
		return key, source.Span{}
	case strings.HasSuffix(before, " for configuration "): // The reason of Kafka's ConfigException follows.
		return key, source.Span{}
	case isYAML:
		return key, yamlValue(text, start)
	case startsLine && strings.Contains(key, ".") || startsLine && !isShellOrJAASLine(text, before, start):
		return key, extendOverWrappedWords(text, key, continuedLines(text, start))
	case strings.EqualFold(key, "authorization"): // A scheme stands before the credentials.
		return key, source.Span{Start: start, End: indexAny(text, start, "\r\n\"'")}
	case strings.HasPrefix(text[start:], "[") && text[separator] == ':': // A list.
		return key, source.Span{Start: start + 1, End: indexAny(text, start, "]\r\n")}
	case isJAASKey(key) && strings.HasSuffix(keynames.Leading(text[start:]), "LoginModule"):
		return key, source.Span{} // Its end is not known, so its options are found one by one.
	}
	return key, trimUnquotedValue(text, before, bareWord(text, start))
}

// isProviderPath reports whether before ends inside the path of a config provider's reference, ${file:PATH:KEY}.
func isProviderPath(before string) bool {
	_, path, found := strings.CutLast(before, "${file:")
	return found && !strings.ContainsAny(path, "}: \t\r\n")
}

// isJAASUser reports whether the text before a separator is user_NAME, which gives a password in a JAAS server entry.
func isJAASUser(before, key string) bool {
	isUserName := func(delimiters string) bool {
		name := before[strings.LastIndexAny(before, delimiters)+1:]
		return strings.HasPrefix(name, "user_") && !strings.ContainsAny(name, "=:")
	}
	return strings.HasPrefix(key, "user_") || strings.Contains(before, "user_") && (isUserName(" \t\r\n\"'") || isUserName("\r\n\"'"))
}

// isShellOrJAASLine reports whether the value at start is one word, followed by a shell's line continuation or the end of a JAAS entry.
func isShellOrJAASLine(text, before string, start int) bool {
	word := bareWord(text, start)
	rest := text[word.End:source.LineEnd(text, word.End)]
	return rest == ` \` || rest == "" && strings.HasSuffix(text[:word.End], ";") && strings.Contains(before, " required")
}

// trimUnquotedValue excludes what follows a value in a query string, a connection string, a map or a JAAS entry.
func trimUnquotedValue(text, before string, word source.Span) source.Span {
	value := text[word.Start:word.End]
	for at := indexAny(value, 0, "&;"); at < len(value); at = indexAny(value, at+1, "&;") {
		name := keynames.Leading(value[at+1:])
		isParameter := name != "" && strings.HasPrefix(value[at+1+len(name):], "=") && before != "" &&
			strings.IndexByte("?&;", before[len(before)-1]) >= 0
		if isParameter || at == len(value)-1 {
			value = value[:at]
		}
		if at >= len(value) {
			break
		}
	}
	if value = strings.TrimRight(value, ","); !strings.ContainsAny(value, "{[") {
		value = strings.TrimRight(value, ",}]")
	}
	return source.Span{Start: word.Start, End: word.Start + len(value)}
}

// skipLineWrap returns the start of the next line's content if the value is there, after a line continuation or a plain line break.
func skipLineWrap(text string, start int) int {
	end := source.LineEnd(text[:min(len(text), start+longestKey)], start)
	rest := strings.TrimSpace(text[start:end])
	if rest != "" && rest != `\` {
		return start
	}
	next := findNextLineContent(text, end)
	line := text[next.Start:next.End]
	isIndentedText := len(source.Indent(text, next.Start)) > len(source.Indent(text, start)) && !strings.ContainsAny(line, "=:#")
	isQuotedValue := openingQuote(line) != "" && !source.ContainsOne(line, `":`, `"=`)
	if line != "" && (rest != "" || isIndentedText || isQuotedValue || isWrappedWord(line)) {
		return next.Start
	}
	return start
}

func findNextLineContent(text string, at int) source.Span {
	start := source.NextLine(text, at)
	return source.Trim(text, source.Span{Start: start, End: source.LineEnd(text, start)})
}

// isWrappedWord reports whether a line is a single word that is no setting, comment, heading or markup, and so continues the line above.
func isWrappedWord(line string) bool {
	name := strings.TrimRight(line, "=")
	if name == "" || strings.ContainsAny(name, "= \t`") || strings.IndexByte("#[]<{}-", name[0]) >= 0 || strings.HasSuffix(name, ":") {
		return false
	}
	key := keynames.Leading(name)
	if keynames.IsKafka(key) || keynames.FlumeKind(key) >= 0 ||
		slices.Contains([]string{"EOF", "EOT", "END", "fi", "else", "done", "esac", ";;", ")"}, name) {
		return false
	}
	if name != line { // Base64 with its padding, or a key with an empty value.
		return !strings.ContainsAny(name, "._") && (hasTokenRun(name) || isRedactedWord(line))
	}
	return !keynames.IsDotted(key) || !strings.HasPrefix(name[len(key):], ":")
}

// extendOverWrap extends the content of a quote, which opens at start and is open at the end of its line, to where the
// next line closes it.
func extendOverWrap(text string, start int, content source.Span) source.Span {
	_, closing := quotesAt(text[start:])
	if strings.HasPrefix(text[content.End:], closing) {
		return content
	}
	next := findNextLineContent(text, content.End)
	rest, after, isClosed := strings.Cut(text[next.Start:next.End], closing)
	isOneWord := !strings.HasSuffix(strings.TrimRight(rest, ` \`), "=") && !strings.ContainsAny(rest, " :")
	if isClosed && (isOneWord || strings.HasPrefix(after, ";")) {
		content.End = next.Start + len(rest)
	}
	return content
}

// findWrappedOption returns the secret of the last option of a JAAS value, if it is on the next line wholly or in part.
func findWrappedOption(text string, value source.Span) []source.Span {
	lineEnd := source.LineEnd(text, value.End)
	if strings.TrimSpace(text[value.End:lineEnd]) != "" || strings.HasSuffix(text[value.Start:value.End], ";") {
		return nil
	}
	for separator := value.End - 1; separator > max(value.Start, value.End-longestKey); separator-- {
		if text[separator] != '=' {
			continue
		}
		if key, option := assignedValue(text, separator, 1, false); option.End > lineEnd {
			return narrowSecret(text, key, option)
		}
	}
	return nil
}

// isKafkasOwn holds for the protocol of a listener named TOKEN, and the apiKey that names a request in a log.
func isKafkasOwn(key, value string) bool {
	switch value {
	case "PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL":
		return true
	default:
		return key == "apiKey" && (len(value) <= len("99") || strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "") && value != ""
	}
}

// bareWord ends at a quote, or at a blank that no backslash escapes.
func bareWord(text string, start int) source.Span {
	end := indexAny(text, start, " \t\r\n\"'")
	for end > start && strings.HasPrefix(text[end-1:], `\ `) {
		end = indexAny(text, end+1, " \t\r\n\"'")
	}
	return source.Span{Start: start, End: end}
}

// quotes holds each opening quote with its closing one.
var quotes = [...][2]string{{`"`, `"`}, {`'`, `'`}, {`\"`, `\"`}, {"“", "”"}, {"”", "”"}, {"‘", "’"}}

// openingQuote returns the quote that a text starts with, or "".
func openingQuote(text string) string {
	open, _ := quotesAt(text)
	return open
}

func quotesAt(text string) (open, closing string) {
	for _, pair := range quotes {
		if strings.HasPrefix(text, pair[0]) {
			return pair[0], pair[1]
		}
	}
	return "", ""
}

// insideQuotes goes on through the pieces of 'a'"'"'b', and of YAML's doubled quote. A quote that
// is not closed ends with its line or, in YAML, with the lines indented below that.
func insideQuotes(text string, start int, inYAML bool) source.Span {
	if inYAML {
		text = text[:max(source.LineEnd(text, start), blockBelow(text, start).End)]
	}
	open, quote := quotesAt(text[start:])
	start += len(open)
	end := start
	for ; end < len(text) && (inYAML || text[end] != '\n' && text[end] != '\r'); end++ {
		switch rest, closed := strings.CutPrefix(text[end:], quote); {
		case closed && strings.HasPrefix(rest, `"'"'`):
			end += len(`"'"'`)
		case !closed && strings.HasPrefix(text[end:], "\\\r\n"):
			end += len("\r\n")
		case closed && quote == "'" && strings.HasPrefix(rest, "'"), !closed && text[end] == '\\':
			end++
		case closed && !continuesAfterQuote(rest):
			return source.Span{Start: start, End: end}
		}
	}
	return source.Span{Start: start, End: min(end, len(text))}
}

// continuesAfterQuote reports whether rest, which follows a quote, is more of the same word and not the next option.
func continuesAfterQuote(rest string) bool {
	word := keynames.Leading(rest)
	return word != "" && isAlphanumeric(word[0]) && !strings.HasPrefix(rest[len(word):], "=")
}

// continuedLines follows the backslashes of a properties file or a script.
func continuedLines(text string, start int) source.Span {
	end := source.LineEnd(text, start)
	if length := strings.Index(text[start:end], " sensitive="); length >= 0 { // As kafka-configs.sh prints a value.
		return source.Span{Start: start, End: start + length}
	}
	for end < len(text) && text[end-1] == '\\' {
		end = source.LineEnd(text, source.Skip(text, end, "\r\n"))
	}
	return source.Trim(text, source.Span{Start: start, End: end})
}

// extendOverWrappedWords adds the single words on the lines below a value. Below a variable, an ordinary word is a script's next command.
func extendOverWrappedWords(text, key string, value source.Span) source.Span {
	if content := text[value.Start:value.End]; isPlaceholder(content) && !isRedactedWord(content) || isJAASKey(key) {
		return value
	}
	for {
		next := findNextLineContent(text, value.End)
		word := text[next.Start:next.End]
		if !isWrappedWord(word) || !strings.Contains(key, ".") && !isPasswordLike(word) {
			return value
		}
		value.End = next.End
	}
}

// spacedValues finds "ENV DB_PASSWORD x" and a comment "# ssl.key.password x", which have no separator.
func spacedValues(text string) (spans []source.Span) {
	for at := 0; at < len(text); {
		line := source.Span{Start: at, End: source.LineEnd(text, at)}
		at = source.NextLine(text, line.End)
		rest, isENV := strings.CutPrefix(text[line.Start:line.End], "ENV ")
		if !isENV && !strings.HasPrefix(rest, "#") {
			continue
		}
		rest = strings.TrimLeft(rest, "# \t")
		key := keynames.Leading(rest)
		value := strings.TrimLeft(rest[len(key):], " \t")
		if value != "" && len(key)+len(value) < len(rest) && value[0] != '=' && value[0] != ':' &&
			(isENV || keynames.IsDotted(key) && !strings.Contains(value, " ")) && IsKey(key) && !isPlaceholder(value) {
			spans = append(spans, source.Span{Start: line.End - len(value), End: line.End})
		}
	}
	return spans
}
