package core_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
)

var secretConfigCount = flag.Int("secret-configs", 200, "how many random configs TestPlantedSecrets generates")

// summarizeReport lists what must be equal before and after redaction.
func summarizeReport(r *report.Report) []string {
	summary := []string{fmt.Sprint(r.Outcome, r.Unrecognised, len(r.NotEvaluated), r.Pipelines)}
	for _, finding := range r.Findings {
		summary = append(summary, fmt.Sprintf("%s:%d %s %s", finding.File, finding.Line, finding.Severity, finding.Rule))
	}
	slices.Sort(summary)
	return summary
}

func assertRedactKeepsFindings(t *testing.T, input core.Input) {
	t.Helper()
	redacted := input
	var err error
	redacted.Files, err = core.Redact(input.Files)
	require.NoError(t, err)
	if slices.EqualFunc(input.Files, redacted.Files, func(a, b core.File) bool { return a.Content() == b.Content() }) {
		return
	}
	twice, err := core.Redact(redacted.Files)
	require.NoError(t, err)
	assert.Equal(t, redacted.Files, twice, "Redact is not idempotent")
	summarize := func(input core.Input) []string {
		checked, err := core.Check(core.CheckRequest{Input: input})
		if err != nil {
			return []string{err.Error()}
		}
		diagnosed, err := core.Diagnose(core.DiagnoseRequest{Input: input})
		if err != nil {
			return summarizeReport(checked)
		}
		return append(summarizeReport(checked), summarizeReport(&diagnosed.Report)...)
	}
	assert.Equal(t, summarize(input), summarize(redacted), "%s\nis redacted to\n%s", input.Files[0].Content(), redacted.Files[0].Content())
}

func TestRedactReplacesOnlyTheSecret(t *testing.T) {
	const client = "bootstrap.servers=mq:9092\nsecurity.protocol=SASL_SSL\nsasl.mechanism=PLAIN\nlinger.ms=5\n"
	const jaas = "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required "
	for name, test := range map[string]struct{ text, expected, rule string }{
		"no final semicolon":  {jaas + `username="app" password="Zq7x"`, jaas + `username="app" password="REDACTED_1"`, "kafka/malformed-jaas"},
		"numeric password":    {jaas + `username=app password=4711;`, jaas + `username=app password=0REDACTED_1;`, "kafka/malformed-jaas"},
		"no equals sign":      {jaas + `password "Zq7x";`, jaas + `password "REDACTED_1";`, "kafka/malformed-jaas"},
		"quoted user":         {jaas + `"user_dan@example.com"="Zq7x";`, jaas + `"user_dan@example.com"="REDACTED_1";`, ""},
		"user on own line":    {"  \"user_dan@example.com\"=\"Zq7x\";", "  \"user_dan@example.com\"=\"REDACTED_1\";", ""},
		"wrapped option":      {jaas + "password=\n\"Zq7x\";", jaas + "password=\n\"REDACTED_1\";", "kafka/malformed-jaas"},
		"wrapped in quotes":   {jaas + "password=\"Zq7x\nZq7y\";", jaas + "password=\"REDACTED_1\nREDACTED_2\";", "kafka/malformed-jaas"},
		"continued option":    {jaas + "password=\\\n  \"Zq7x\";", jaas + "password=\\\n  \"REDACTED_1\";", ""},
		"wrapped password":    {"ssl.key.password=\nZq7x\nacks=all", "ssl.key.password=\nREDACTED_1\nacks=all", ""},
		"empty password":      {"ssl.key.password=\n  acks=all", "ssl.key.password=\n  acks=all", ""},
		"trailing spaces":     {"ssl.key.password=Zq7x  ", "ssl.key.password=REDACTED_1  ", ""},
		"quotes":              {`ssl.key.password="Zq7x"`, `ssl.key.password="REDACTED_1"`, ""},
		"inline comment":      {"ssl.key.password=Zq7x # old", "ssl.key.password=REDACTED_1 # REDACTED_2", "text/inline-comment"},
		"non-ASCII":           {"ssl.key.password=Zq7xü", "ssl.key.password=éREDACTED_1", "text/non-ascii-value"},
		"digit and non-ASCII": {"ssl.key.password=5 Zq7xü", "ssl.key.password=0REDACTED_1 éREDACTED_2", ""},
		"malformed escape":    {`ssl.key.password=Zq7x\user`, `ssl.key.password=REDACTED_1\u`, "text/bad-unicode-escape"},
		"different passwords": {
			"ssl.key.password=Zq7x\nssl.key.password=Zq7y", "ssl.key.password=REDACTED_1\nssl.key.password=REDACTED_2", "text/repeated-key",
		},
		"after an earlier redaction": {
			"ssl.key.password=REDACTED_1\nssl.key.password=Zq7y", "ssl.key.password=REDACTED_1\nssl.key.password=REDACTED_2", "text/repeated-key",
		},
		"variable default":  {"ssl.key.password=${PASS:-Zq7x}", "ssl.key.password=${PASS:-REDACTED_1}", ""},
		"default in JAAS":   {jaas + `password="${PASS:Zq7x}";`, jaas + `password="${PASS:REDACTED_1}";`, ""},
		"config provider":   {"a.uri=${file:/a.credentials:URI}", "a.uri=${file:/a.credentials:URI}", ""},
		"escaped reference": {"a.password=$${file:/a.properties:KEY}", "a.password=$${file:/a.properties:KEY}", ""},
		"Oracle service":    {"a.url=jdbc:oracle:thin:@db:1521/ORCLPDB1", "a.url=jdbc:oracle:thin:@db:1521/ORCLPDB1", ""},
		"Oracle password":   {"a.url=jdbc:oracle:thin:app/Zq7x@db:1521/PDB1", "a.url=jdbc:oracle:thin:app/REDACTED_1@db:1521/PDB1", ""},
		"plain credentials": {"my.login=swordfish\nmy.pin=4711", "my.login=REDACTED_1\nmy.pin=REDACTED_2", ""},
		"query string":      {"a.url=jdbc:mysql://db/x?password=Zq7x&ssl=1", "a.url=jdbc:mysql://db/x?password=REDACTED_1&ssl=1", ""},
		"connection string": {"a.conn=Server=db;Password=Zq7x;Timeout=5", "a.conn=Server=db;Password=REDACTED_1;Timeout=5", ""},
		"webhook":           {"a.url=https://h/services/T0/ZQ26fake", "a.url=https://h/services/T0/REDACTED_1", ""},
		"unrecognised keys": {
			"my.label=ZQ42fake\nmy.mode=fast\nmy.table=events2024\nmy.flush=30000ms\nmy.codec=com.acme.Base64Codec",
			"my.label=REDACTED_1\nmy.mode=fast\nmy.table=events2024\nmy.flush=30000ms\nmy.codec=com.acme.Base64Codec", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			input := core.Input{Files: []core.File{{Name: "producer.properties", Text: client + test.text + "\n"}}}
			assertRedactKeepsFindings(t, input)
			var err error
			input.Files, err = core.Redact(input.Files)
			require.NoError(t, err)
			assert.Equal(t, client+test.expected+"\n", input.Files[0].Text)
			r, err := core.Check(core.CheckRequest{Input: input})
			require.NoError(t, err)
			if test.rule != "" {
				assert.Contains(t, render(r, report.Note), "["+test.rule+"]")
			}
			if test.expected != test.text {
				assert.Contains(t, r.Assumed, "producer.properties is redacted and does not work until each REDACTED_n is replaced by the real secret.")
			}
		})
	}
}

func TestRedactKeepsFindingsOfFixtures(t *testing.T) {
	fixtures := map[string][]core.File{}
	for _, root := range []string{"testdata", "../cmd/sluice/testdata"} {
		require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(path)
			if filepath.Ext(path) != ".txtar" {
				fixtures[filepath.Dir(path)] = append(fixtures[filepath.Dir(path)], core.File{Name: entry.Name(), Text: string(content)})
				return err
			}
			for _, file := range txtar.Parse(content).Files {
				if file.Name != "want" && !slices.ContainsFunc(fixtures[path], func(f core.File) bool { return f.Name == file.Name }) {
					fixtures[path] = append(fixtures[path], core.File{Name: file.Name, Text: string(file.Data)})
				}
			}
			return err
		}))
	}
	require.Greater(t, len(fixtures), 100)
	for name, files := range fixtures {
		t.Run(name, func(t *testing.T) { assertRedactKeepsFindings(t, core.Input{Files: files}) })
	}
}

func pickOne[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// generatePassword returns a password that starts and ends with the marker, around characters that some form or rule treats specially.
func generatePassword(random *rand.Rand) string {
	middle := pickOne(random, "", "a", "b", "-", " ", " # ", "#", "@", "/", "+=", "$", "é", "，", "\u00a0", "!", ";", ",", "%", "&",
		":", "'", `\\`)
	return pickOne(random, "", "", "", "1", "$") + planted + middle + planted
}

func generateSecretEntry(random *rand.Rand) entry {
	password := generatePassword(random)
	switch random.IntN(5) {
	case 0:
		option := pickOne(random, `password="%s"`, `password="%s"`, `password=%s`, `password "%s"`, `password="%s`, `password=“%s”`,
			`"user_dan@example.com"="%s"`, `pasword="%s"`, `extension_a="%s"`)
		return entry{
			pickOne(random, "sasl.jaas.config", "sasl.jaas.config", "sasl.jaas.confg"),
			"org.apache.kafka.common.security.plain.PlainLoginModule" + pickOne(random, " required", " required", "") +
				` username="app" ` + fmt.Sprintf(option, password) + pickOne(random, ";", ";", "", ";;"),
		}
	case 1:
		url := pickOne(random, "https://bob:%s@registry:8081/a", "jdbc:mysql://db/x?password=%s&ssl=true", "bob:%s@mq:9092",
			"Server=db;Password=%s;Timeout=5", "https://hooks.example.net/T0/%s", "https://api.example.net/v1?key=%s")
		return entry{pickOne(random, "schema.registry.url", "sasl.oauthbearer.token.endpoint.url", "client.rack"),
			fmt.Sprintf(url, planted+planted)}
	case 2:
		return entry{pickOne(random, "my.login", "plugin.app.key", "plugin.sk"), planted + pickOne(random, "", "a", "b") + planted}
	default:
		key := pickOne(random, "ssl.key.password", "ssl.key.password", "ssl.keystore.password", "ssl.keystore.pasword", "sasl.password")
		return entry{key, fmt.Sprintf(pickOne(random, "%s", "%s", "%s", "%s  ", `"%s"`, "%s # old", "${PASS:-%s}"), password)}
	}
}

// TestPlantedSecrets plants secrets in random configs of every form. No operation may print one, and redaction may change no finding.
func TestPlantedSecrets(t *testing.T) {
	for seed := range uint64(*secretConfigCount) {
		random := rand.New(rand.NewPCG(seed, 0))
		config := pickOne(random, mistakes...)
		form := pickOne(random, config.forms...)
		entries := slices.Clone(config.entries)
		prefix := ""
		switch config.role {
		case "flume":
			prefix = pickOne(random, "a1.sinks.k1.", "a1.sinks.k1.kafka.producer.")
		case "producer":
			entries = append(entries, entry{"security.protocol", "SASL_SSL"}, entry{"sasl.mechanism", "PLAIN"})
			entries = append(entries, entry{"bootstrap.servers", "mq:9092"})
		}
		for range 1 + random.IntN(3) {
			secret := generateSecretEntry(random)
			entries = slices.Insert(entries, random.IntN(len(entries)+1), entry{prefix + secret.key, secret.value})
		}
		input := form.input(entries)
		t.Run(strings.Join([]string{fmt.Sprint(seed), config.role, form.title}, "/"), func(t *testing.T) { assertNoLeak(t, input) })
	}
}

func TestDiffHidesSecretThatNoOriginalContains(t *testing.T) {
	before := core.File{Name: "server.properties", Text: "broker.id=1\n"}
	after := core.File{Name: before.Name, Text: before.Text + "listener.name.a.plain.sasl.jaas.config=a.b.C required user_admin=\"Zq7x\";\n"}
	diff, err := core.Diff([]core.File{before}, []core.File{after, {Name: "controller.properties", Text: "ssl.key.password=Zq7x\n"}})
	require.NoError(t, err)
	assert.NotContains(t, diff, planted)
	assert.Contains(t, diff, "#     2 + listener.name.a.plain.sasl.jaas.config=${hidden}\n")
	assert.Contains(t, diff, "# controller.properties is not in the patch")
}
