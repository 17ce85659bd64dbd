// Package secret keeps passwords, JAAS strings and keys out of findings, reports and links.
package secret

import (
	"bytes"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/sluice/sluice/core/internal/source"
)

// IsKey reports whether a key or variable holds a secret, in any spelling. It goes by words and not
// by the catalog, since a misspelt or a plugin's key is just the kind that a finding quotes.
func IsKey(key string) bool {
	var lastRoom, room [32]byte
	last, key := cutWord(lastRoom[:0], trimComponentPrefix(key))
	word, key := cutWord(room[:0], key)
	switch string(last) {
	case "file", "path", "location", "dir", "class", "algorithm", "iterations", "length", "provider", "name", "ref", "ms", "source", "enable", "enabled", "type":
		return false
	case "pwd", "pw", "sig", "signature", "secrets", "credential", "userinfo", "authorization":
		return true
	case "credentials": // In Confluent's images, KAFKA_SSL_*_CREDENTIALS names a file.
		return !strings.HasSuffix(key, "_SSL_") && !strings.HasSuffix(key, "ssl.")
	case "auth":
		return len(word) > 0 && string(word) != "client"
	case "login", "pin", "passcode", "cred", "creds": // Alone, these are also words of log messages.
		return len(word) > 0
	case "license":
		return string(word) == "confluent"
	case "net": // Azure's key is named after its host.
		if strings.Contains(key, ".account.key.") {
			return true
		}
	case "key":
		return isKindOfKey(word)
	case "pem":
		return string(word) == "key"
	case "info":
		return string(word) == "user"
	case "config":
		if string(word) == "oauthbearer" {
			return true
		}
	}
	if kind, isKey := bytes.CutSuffix(last, []byte("key")); isKey && isKindOfKey(kind) || bytes.HasSuffix(last, []byte("token")) ||
		bytes.HasSuffix(last, []byte("pass")) && string(last) != "bypass" {
		return true
	}
	for len(word) > 0 && !isSecretWord(word) {
		word, key = cutWord(room[:0], key)
	}
	return len(word) > 0 || isSecretWord(last)
}

func isKindOfKey(word []byte) bool {
	switch string(word) {
	case "keystore", "secret", "access", "master", "api", "private", "account", "ssl", "tls", "shared", "hmac", "encryption", "signing":
		return true
	default:
		return false
	}
}

func isSecretWord(word []byte) bool {
	switch string(word) {
	case "jaas", "jass", "storepass", "keypass":
		return true
	}
	if len(word) < len("passw") {
		return false
	}
	return bytes.Contains(word, []byte("passw")) || bytes.Contains(word, []byte("passphrase")) ||
		bytes.HasSuffix(word, []byte("secret")) || bytes.HasSuffix(word, []byte("secretkey")) ||
		len(word) >= 6 && len(word) <= 10 && word[0] == 'p' && bytes.ContainsAny(word, "sw") && levenshtein.ComputeDistance(string(word), "password") <= 2
}

// cutWord appends a key's last word in lower case, and returns what stands before it. Words end at
// punctuation, digits and camel case.
func cutWord(word []byte, key string) (_ []byte, before string) {
	end := len(key)
	for end > 0 && !source.IsLetter(key[end-1]) {
		end--
	}
	start := max(0, end-1)
	for start > 0 && source.IsLetter(key[start-1]) && (key[start] >= 'a' || key[start-1] < 'a') {
		start--
	}
	for _, c := range []byte(key[start:end]) {
		word = append(word, c|0x20)
	}
	return word, key[:start]
}
