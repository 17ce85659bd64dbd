package secret_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sluice/sluice/core/internal/forms"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/source"
)

// FuzzMask checks that no scanner panics on malformed text, and that redaction keeps every line.
func FuzzMask(f *testing.F) {
	for _, seed := range []string{
		"sasl.jaas.config=a.b.PlainLoginModule required \\\n username=''a'' password=\n\"x\" \"user_a@b\"=\\\"y\\\" c＝“z” d={{ e }}；\n",
		"kind: Secret\ndata:\n  a: &b |\n    x\n  c: {d: 'e''f'}\npassword: *b # c\nenv:\n- {value: x, name: A_TOKEN}\n",
		"a1.sources.r1.command = curl -u a:b --token=c https://d:e@f/g1h2i3j4?key=k | mysql -pl\nm.password=${N:-o}\nq.r=s:t@u:1\n",
		"Invalid value a for configuration b.password: key 'c' -----BEGIN PRIVATE KEY-----\nd\n-----END PRIVATE KEY----- <password>e</password>",
	} {
		for length := range len(seed) + 1 {
			f.Add(seed[:length])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		secret.MaskLogLine(text)
		for _, name := range []string{"a.properties", "compose.yaml", "run.sh"} {
			file := source.New(name, text)
			docs, _ := forms.Read(file, "")
			masker := secret.NewMasker(docs)
			masker.Sentence(masker.Slice(file, source.Span{End: len(file.Text)}))
			redacted := secret.NewRedactor([]*source.File{file}).Redact(file, docs)
			assert.Equal(t, strings.Count(file.Text, "\n"), strings.Count(redacted, "\n"))
		}
	})
}
