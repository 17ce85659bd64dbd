package secret

import (
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/source"
)

// optionValue finds the word after a command's "--password", and the password in curl's "-u name:password"
// and mysql's "-ppassword".
func optionValue(text string, dash int) source.Span {
	option := keynames.Leading(text[dash:min(len(text), dash+longestKey)])
	if strings.HasPrefix(option, "-p") && !strings.HasPrefix(option, "-pass") &&
		strings.Contains(text[max(0, dash-longestKey):dash], "mysql") {
		return wordAt(text, dash+len("-p"))
	}
	start := dash + len(option) + 1
	if len(option) < 2 || start >= len(text) || text[start-1] != ' ' || text[start] == '-' {
		return source.Span{}
	}
	isUser := option == "-u" || option == "--user"
	if !isUser && !IsKey(option) && !isPasswordOption(text[max(0, dash-longestKey):dash], option) {
		return source.Span{}
	}
	if !isUser {
		return wordAt(text, start)
	}
	span := wordAt(text[:min(len(text), start+2*longestKey)], start)
	span.Start = min(indexAny(text[:span.End], span.Start, ":")+1, span.End)
	return span
}

// isPasswordOption reports whether a short option takes a password in the command that precedes it.
func isPasswordOption(before, option string) bool {
	command := before[strings.LastIndexAny(before, "|;&\r\n")+1:]
	switch option {
	case "-a":
		return strings.Contains(command, "redis-cli")
	case "-p":
		return strings.HasSuffix(command, "sshpass ") ||
			source.ContainsOne(command, "mongo ", "mongosh ", "mongoexport ", "beeline ", "docker login ")
	case "-P":
		return source.ContainsOne(command, "mosquitto_", "sqlcmd ") //nolint:misspell // The MQTT client's name.
	case "-w":
		return strings.Contains(command, "ldapsearch ")
	default:
		return false
	}
}

// wordAt returns a command's word, without its quotes.
func wordAt(text string, start int) source.Span {
	if openingQuote(text[start:]) != "" {
		return insideQuotes(text, start, false)
	}
	word := strings.TrimRight(text[start:indexAny(text, start, " \t\r\n")], `;"'`)
	return source.Span{Start: start, End: start + len(word)}
}

// bearerToken finds the credentials of an HTTP header, under whatever key.
func bearerToken(text string, at int) source.Span {
	const scheme, shortest = "Bearer ", len("authentication") + 1
	if strings.HasPrefix(text[at:], scheme) {
		if token := bareWord(text, at+len(scheme)); token.End-token.Start >= shortest {
			return token
		}
	}
	return source.Span{}
}

// elementText finds the text of XML's <password>, or of a <value> that follows a secret's <name>.
func elementText(text string, closing int) source.Span {
	before, key := wordBefore(text, closing)
	before, opens := strings.CutSuffix(before, "<")
	if name, named := strings.CutSuffix(strings.TrimSpace(before), "</name>"); named && key == "value" {
		key = keynames.Trailing(name)
	}
	if isNamed := strings.HasSuffix(before, `key="`) || strings.HasSuffix(before, `name="`); !opens && !isNamed || !IsKey(key) {
		return source.Span{}
	}
	end := indexAny(text, closing, "<\r\n")
	if !strings.HasPrefix(text[end:], "</") {
		return source.Span{} // A blank to fill in, such as <password>.
	}
	return source.Span{Start: closing + 1, End: end}
}

// secondArgument finds the value in a program's put("ssl.key.password", "…"), and in a command's ["--password", "…"].
func secondArgument(text string, comma int) (key string, value source.Span) {
	if start := source.Skip(text, comma+1, blanks); openingQuote(text[start:]) != "" {
		before, key := wordBefore(text, comma)
		isOption := strings.HasPrefix(key, "-")
		if (isOption || strings.HasSuffix(strings.TrimRight(before, `"'`), "(")) && IsKey(key) || isOption && isPasswordOption(before, key) {
			return key, insideQuotes(text, start, false)
		}
	}
	return "", source.Span{}
}

// findJAASErrorToken finds the token that Kafka quotes from a malformed JAAS value, which is often part of the password.
func findJAASErrorToken(text string, quote int) source.Span {
	if !strings.HasSuffix(text[:quote], "Value not specified for key ") && !strings.HasSuffix(text[:quote], "login module control flag ") {
		return source.Span{}
	}
	return insideQuotes(text, quote, false)
}

// findRejectedValue finds the secret in Kafka's "Invalid value VALUE for configuration KEY".
func findRejectedValue(text string, start int) (key string, value source.Span) {
	const prefix, maxValueLength = "Invalid value ", 1024
	rest, found := strings.CutPrefix(text[start:min(len(text), start+maxValueLength)], prefix)
	if !found {
		return "", source.Span{}
	}
	rejected, rest, _ := strings.Cut(rest[:source.LineEnd(rest, 0)], " for configuration ")
	if key = keynames.Leading(rest); !IsKey(key) {
		return "", source.Span{}
	}
	return key, source.Span{Start: start + len(prefix), End: start + len(prefix) + len(rejected)}
}

// findAddressPassword finds the password in name:password@host:port and name:password@tcp(host), which have no scheme.
func findAddressPassword(text string, at int) source.Span {
	host := keynames.Leading(text[at+1 : min(len(text), at+longestKey)])
	afterHost := text[at+1+len(host):]
	hasPort := len(afterHost) > 1 && afterHost[0] == ':' && source.IsDigit(afterHost[1])
	if host == "" || host == "sha256" || !hasPort && !hasAnyPrefix(afterHost, "(", "/") {
		return source.Span{}
	}
	before := text[max(0, at-longestKey):at]
	userInfo := before[strings.LastIndexAny(before, " \t\r\n\"'=,;[")+1:]
	user, password, _ := strings.Cut(userInfo, ":")
	if user == "" || keynames.Leading(user) != user || strings.HasPrefix(password, "//") || user == "jdbc" {
		return source.Span{}
	}
	return source.Span{Start: at - len(password), End: at}
}

// findURLTokens finds the tokens in the path and query of the HTTP URL whose scheme ends at colon, as in a webhook or a signed URL.
func findURLTokens(text string, colon int) (spans []source.Span) {
	const maxURLLength = 2048
	if !strings.HasSuffix(text[:colon], "http") && !strings.HasSuffix(text[:colon], "https") {
		return nil
	}
	text = text[:min(len(text), colon+maxURLLength)]
	text = text[:indexAny(text, colon, " \t\r\n\"',}")]
	query := indexAny(text, colon, "?")
	// The tenant id in the URL of an identity provider is public.
	if path := indexAny(text[:query], colon+len("://"), "/"); !source.ContainsOne(text[path:query], "oauth", "/discovery/") {
		for segment := range splitSpan(text, source.Span{Start: path, End: query}, func(c byte) bool { return c != '/' && c != '\\' }) {
			if hasTokenRun(text[segment.Start:segment.End]) {
				spans = append(spans, segment)
			}
		}
	}
	parameters := source.Span{Start: min(query+1, len(text)), End: len(text)}
	for parameter := range splitSpan(text, parameters, func(c byte) bool { return c != '&' }) {
		name, value, _ := strings.Cut(text[parameter.Start:parameter.End], "=")
		if !isPlaceholder(value) && (name == "key" || name == "code" || !namesIdentifier(name) && isPasswordLike(value)) {
			spans = append(spans, source.Span{Start: parameter.End - len(value), End: parameter.End})
		}
	}
	return spans
}

// urlPassword finds the password, or the token that stands alone, before a URL's host.
func urlPassword(text string, start int) source.Span {
	const shortestToken = 16
	near := text[:min(len(text), start+2*longestKey)]
	end := indexAny(near, start, ":@/, \t\r\n\"'")
	if strings.HasPrefix(near[end:], "@") && end-start >= shortestToken && strings.HasSuffix(text[:start], "https://") {
		return source.Span{Start: start, End: end}
	}
	return userPassword(text, start, ':', "@/,")
}

// userPassword finds the password in "name:password@host". A name ends without one at any of stops.
// A password may hold slashes and commas, as AWS's do, but one that reads as a port and a path is none.
func userPassword(text string, start int, separator byte, stops string) source.Span {
	near := text[:min(len(text), start+2*longestKey)]
	near = near[:indexAny(near, start, " \t\r\n\"'")]
	end := indexAny(near, start, string(separator)+stops)
	if end == len(near) || near[end] != separator {
		return source.Span{}
	}
	rest := near[end+1:]
	first := rest[:indexAny(rest, 0, "/,")]
	at := strings.LastIndexByte(first, '@')
	if isPort := strings.Trim(first, "0123456789") == "" || strings.ContainsAny(first, "${]"); at < 0 && !isPort {
		at = strings.IndexByte(rest, '@')
	}
	return source.Span{Start: end + 1, End: end + 1 + max(at, 0)}
}

func privateKey(text string, start int) source.Span {
	if header := text[start:min(len(text), start+48)]; !strings.Contains(header, "PRIVATE KEY") {
		return source.Span{}
	}
	const footer = "PRIVATE KEY-----"
	if _, rest, ok := strings.Cut(text[start:], "-----END "); ok && strings.Contains(rest[:min(len(rest), 48)], footer) {
		return source.Span{Start: start, End: len(text) - len(rest) + strings.Index(rest, footer) + len(footer)}
	}
	return source.Span{Start: start, End: len(text)}
}
