package core_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
)

// planted stands at both ends of every secret, so that half of one is a leak too.
const planted = "Zq7x"

func assertNoLeak(t *testing.T, input core.Input) {
	t.Helper()
	require.Contains(t, strings.ReplaceAll(input.Files[0].Text, "\x00", ""), planted)
	r, err := core.Check(core.CheckRequest{Input: input})
	require.NoError(t, err)
	reported, err := json.Marshal(r)
	require.NoError(t, err)
	assert.NotContains(t, string(reported), planted, "report")
	redacted, err := core.Redact(input.Files)
	require.NoError(t, err)
	assert.NotContains(t, strings.ReplaceAll(redacted[0].Content(), "\x00", ""), planted, "redacted")
	if text := input.Files[0].Text; !strings.Contains(text, "\x00") {
		assert.Equal(t, strings.Count(text, "\n"), strings.Count(redacted[0].Content(), "\n"), "lines keep their numbers")
	}
	assertNoLeakFromOtherOperations(t, input)
	assertRedactKeepsFindings(t, input)
}

// assertNoLeakFromOtherOperations leaves out the changed files, which are the user's own.
func assertNoLeakFromOtherOperations(t *testing.T, input core.Input) {
	t.Helper()
	input.Values = map[string]string{"traffic.peakEventsPerSecond": "9000", "traffic.averageEventSize": "700B"}
	check := func(result any, err error) {
		t.Helper()
		var fields map[string]any
		encoded, _ := json.Marshal(result)
		require.NoError(t, json.Unmarshal(encoded, &fields))
		deleteFiles(fields)
		assert.NotContains(t, fmt.Sprint(fields, err), planted, "%T", result)
	}
	check(core.Simulate(core.SimulateRequest{Input: input}))
	check(core.Fix(core.FixRequest{Input: input}))
	check(core.Tune(core.TuneRequest{Input: input}))
	check(core.Diagnose(core.DiagnoseRequest{Input: input}))
	check(core.Upgrade(core.UpgradeRequest{Input: input, To: release.Versions{Kafka: release.MustParse("4.1"), Flume: release.MustParse("1.11")}}))
}

// secretEntries are set twice, misspelt or misplaced, so that findings quote their lines.
func secretEntries(prefix string) []entry {
	return []entry{
		{prefix + "ssl.key.password", "Zq7x-one-Zq7x"},
		{prefix + "ssl.key.password", "Zq7x two, Zq7x"},
		{prefix + "ssl.keystore.pasword", "Zq7x"},
		{prefix + "sasl.jaas.confg", `org.apache.kafka.common.security.plain.PlainLoginModule required username="a" password="Zq7x;Zq7x" user_b="Zq7x";`},
		{prefix + "ssl.keystore.key", "-----BEGIN PRIVATE KEY----- Zq7xZq7x -----END PRIVATE KEY-----"},
		{prefix + "schema.registry.url", "https://bob:Zq7xZq7x@registry.example.net"},
		{prefix + "basic.auth.user.info", "bob:Zq7x"},
	}
}

func TestSecretsInEveryForm(t *testing.T) {
	for _, m := range mistakes {
		prefix := map[string]string{"flume": "a1.sinks.k1.kafka.producer."}[m.role]
		for _, f := range m.forms {
			t.Run(m.role+"/"+f.title, func(t *testing.T) { assertNoLeak(t, f.input(slices.Concat(m.entries, secretEntries(prefix)))) })
		}
	}
}

func TestSecretsInDirtyText(t *testing.T) {
	text := overflowConfig(t)
	for _, e := range secretEntries("collector.sources.bus.kafka.consumer.") {
		text += e.key + " = " + e.value + "\n"
	}
	for _, d := range damages {
		t.Run(d.title, func(t *testing.T) { assertNoLeak(t, named("flume.conf", d.damage(text))) })
	}
}

func TestSecretsInOddPlaces(t *testing.T) {
	const producer = "bootstrap.servers=localhost:9092\nacks=two\n"
	const service = "services:\n  kafka:\n    image: apache/kafka\n    environment:\n      KAFKA_NUM_IO_THREADS: many\n"
	for title, file := range map[string]core.File{
		"comment":              {Name: "producer.properties", Text: producer + "#ssl.key.password=Zq7x old Zq7x\n"},
		"inline comment":       {Name: "producer.properties", Text: producer + "ssl.key.password=Zq7x # Zq7x\nlinger.ms=5 # password=Zq7x\n"},
		"space as separator":   {Name: "producer.properties", Text: producer + "ssl.key.pasword Zq7x\n"},
		"full-width sign":      {Name: "producer.properties", Text: producer + "ssl.key.password＝Zq7x\n"},
		"continued":            {Name: "producer.properties", Text: producer + "ssl.key.pasword=Zq7x\\\n  Zq7x\n"},
		"beyond ASCII":         {Name: "producer.properties", Text: producer + "ssl.key.password=Zq7xé\n"},
		"curly quotes":         {Name: "producer.properties", Text: producer + "sasl.jaas.config=M required password=“Zq7x Zq7x”;\n"},
		"JAAS over lines":      {Name: "producer.properties", Text: producer + "sasl.jaas.config=M required\n  username=\"a\"\n  password=\"Zq7x\";\n"},
		"default of variable":  {Name: "producer.properties", Text: producer + "ssl.key.pasword=${PASS:Zq7x}\n"},
		"JVM flag":             {Name: "flume-env.sh", Text: "export JAVA_OPTS=\"--Xmx1g -Djavax.net.ssl.keyStorePassword=Zq7x\"\n"},
		"command option":       {Name: "paste", Text: producer + "$ keytool -list -storepass Zq7x\n$ tool --password Zq7x\n"},
		"Flume command":        {Name: "flume.conf", Text: "a1.sources.r1.type = exec\na1.sources.r1.comand = curl -u bob:Zq7x -H 'Authorization: Bearer Zq7x' localhost\n"},
		"S3 path":              {Name: "flume.conf", Text: "a1.sinks.k1.type = hdfs\na1.sinks.k1.hdfs.pth = s3a://KEY:Zq7x/Zq7x@bucket/logs\n"},
		"YAML block":           {Name: "compose.yaml", Text: service + "      KAFKA_SSL_KEY_PASWORD: >-\n        Zq7x\n        Zq7x\n"},
		"YAML next line":       {Name: "compose.yaml", Text: service + "      DB_PASSWORD:\n        Zq7x\n"},
		"YAML anchor":          {Name: "compose.yaml", Text: "x-a: &a Zq7x\n" + service + "      KAFKA_SSL_KEY_PASSWORD: *a\n"},
		"other service":        {Name: "compose.yaml", Text: service + "  db:\n    environment:\n      - DB_PASSWORD=Zq7x Zq7x\n      - \"API_TOKEN=Zq7x\"\n"},
		"other container":      {Name: "pod.yaml", Text: "spec:\n  containers:\n  - env:\n    - name: DB_PASSWORD\n      value: Zq7x\n    - {name: API_TOKEN, value: Zq7x}\n"},
		"Kubernetes Secret":    {Name: "secret.yaml", Text: "kind: Secret\ndata:\n  user.p12: Zq7x\nstringData:\n  a: |\n    Zq7x\n"},
		"broken YAML":          {Name: "compose.yaml", Text: service + "      KAFKA_LISTENERS: x\n       KAFKA_SSL_KEY_PASSWORD: Zq7x\n"},
		"JSON on one line":     {Name: "producer.json", Text: `{"bootstrap.servers":"a:1","acks":"two","ssl.key.password":"Zq7x\"Zq7x"}`},
		"quoted ConfigMap":     {Name: "map.yaml", Text: "kind: ConfigMap\ndata:\n  producer.properties: \"acks=two\\nbootstrap.servers=a:1\\nssl.key.password=Zq7x Zq7x\\n\"\n"},
		"log":                  {Name: "app.log", Text: "2025-01-01 10:00:00 ERROR Failed with {password=Zq7x, user=a} at jdbc:mysql://h/db?password=Zq7x\n"},
		"XML":                  {Name: "paste", Text: producer + "<property><name>fs.s3a.secret.key</name><value>Zq7x</value></property>\n<password>Zq7x</password>\n"},
		"code with constants":  {Name: "paste", Text: producer + "props.put(SslConfigs.SSL_KEY_PASSWORD_CONFIG, \"Zq7x\");\n$conf->set('sasl.password', 'Zq7x');\n'sasl.password' => 'Zq7x',\n"},
		"XML attribute":        {Name: "paste", Text: producer + "<prop key=\"sasl.password\">Zq7x</prop>\n"},
		"other names":          {Name: "producer.properties", Text: producer + "privatekey=Zq7x\na.accesstoken=Zq7x\na.clientsecret=Zq7x\nDBPASS=Zq7x\nredis.auth=Zq7x\na.signing-key=Zq7x\nconfluent.license=Zq7x\nfs.azure.account.key.a.blob.core.windows.net=Zq7x\n"},
		"URLs":                 {Name: "producer.properties", Text: producer + "a.url=https://bob:Zq7x/Zq7x,Zq7x@a\nb.url=https://Zq7xZq7xZq7xZq7x@a\nc.url=https://a/b?sig=Zq7x\nd.url=jdbc:oracle:thin:bob/Zq7x@a:1521:b\n"},
		"mysql and Bearer":     {Name: "flume.conf", Text: "a1.sources.r1.type = exec\na1.sources.r1.comand = mysql -ubob -pZq7x\na1.sources.r1.hedr = Bearer Zq7xZq7xZq7xZq7x\n"},
		"no separator":         {Name: "Dockerfile", Text: "FROM apache/kafka\nENV KAFKA_NUM_IO_THREADS many\nENV DB_PASSWORD Zq7x\n# ssl.key.password Zq7x\n"},
		"shell quoting":        {Name: "run.sh", Text: `export KAFKA_HEAP_OPTS=-Xmx1gb A_PASSWORD='Zq7x'"'"'Zq7x' B_PASSWORD=Zq7x\ Zq7x`},
		"bare JAAS":            {Name: "jaas.conf", Text: "KafkaServer {\n  M required\n  user_a=Zq7x;\n};\n"},
		"YAML over lines":      {Name: "compose.yaml", Text: service + "  db:\n    a_password: 'Zq7x''Zq7x'\n    b_password: \"Zq7x\n      Zq7x\"\n    c_password: Zq7x\n      Zq7x\n"},
		"YAML collections":     {Name: "compose.yaml", Text: service + "  db:\n    passwords:\n      - Zq7x\n      - Zq7x\n    a: {passwords: [Zq7x, Zq7x]}\n    secret:\n      key: Zq7x\n"},
		"value above name":     {Name: "pod.yaml", Text: "env:\n- value: Zq7x\n  name: DB_PASSWORD\n"},
		"Secret as JSON":       {Name: "secret.json", Text: `{"kind":"Secret","data":{"a":"Zq7x","b":"Zq7x"}}`},
		"Secrets in a list":    {Name: "secret.yaml", Text: "kind: List\nitems:\n- data: # base64\n    a: Zq7x\n  kind: \"Secret\"\n- data: {a: Zq7x}\n"},
		"wrapped passphrase":   {Name: "producer.properties", Text: producer + "ssl.key.password=\n   Zq7x is Zq7x\n"},
		"wrapped Base64":       {Name: "producer.properties", Text: producer + "ssl.key.password=\nZq7xc2VjcmV0cGFzcw=\n"},
		"PEM over lines":       {Name: "producer.properties", Text: producer + "ssl.keystore.key=-----BEGIN PRIVATE KEY-----\nZq7xMIIE\nZq7xBKcw=\n-----END PRIVATE KEY-----\n"},
		"JAAS user with space": {Name: "jaas.conf", Text: "KafkaServer {\n  M required\n  \"user_a b\"=\n    \"Zq7x\";\n};\n"},
		"non-ASCII plugin key": {Name: "producer.properties", Text: producer + "my.login=Zq7xabü\n"},
		"command as a list":    {Name: "compose.yaml", Text: service + "    command: [\"redis-cli\", \"-a\", \"Zq7x\", \"--password\", \"Zq7x\"]\n"},
		"password as an alias": {Name: "paste", Text: service + "      KAFKA_SSL_KEY_PASSWORD: *Zq7xZq7x\n"},
		"rejected value":       {Name: "app.log", Text: "2025-01-01 10:00:00 ERROR ConfigException: Invalid value Zq7x for configuration ssl.key.password: Expected\n"},
		"code":                 {Name: "paste", Text: producer + "props.put(\"ssl.key.password\", \"Zq7x\");\n"},
	} {
		t.Run(title, func(t *testing.T) {
			if title == "broken YAML" {
				redacted, err := core.Redact([]core.File{file})
				require.NoError(t, err)
				assert.NotContains(t, redacted[0].Text, planted)
				return
			}
			assertNoLeak(t, core.Input{Files: []core.File{file}})
			if redacted, _ := core.Redact([]core.File{file}); strings.HasSuffix(file.Name, ".yaml") || strings.HasSuffix(file.Name, ".json") {
				assert.NoError(t, yaml.Unmarshal([]byte(redacted[0].Text), new(any)), redacted[0].Text)
			}
		})
	}
}

func TestRedactKeepsWhatIsNoSecret(t *testing.T) {
	const text = "ssl.keystore.location=/etc/kafka/keys.jks\nssl.key.password=${file:/etc/kafka/pass:key}\nkey.serializer=a.B\n" +
		"password.encoder.iterations=4096\ndelegation.token.max.lifetime.ms=1000\nlisteners=SSL://host:9093,B://:9094\n" +
		"listener.security.protocol.map=TOKEN:SASL_PLAINTEXT,B:SSL\n# RequestHeader(apiKey=FETCH, apiVersion=1)\n" +
		"ssl.client.auth=required\na.url=http://host:8080/a@b\nb.url=abfss://container@account/a\n# ssl.key.password is set elsewhere\n"
	files := []core.File{
		{Name: "server.properties", Text: text},
		{Name: "flume.conf", Text: "a1.sinks.secret.type = com.acme.Sink\na1.sinks.secret.sql = select a from events2024\n" +
			"a1.sinks.secret.endpoint = cn-north01.example.net\na1.sources.r1.command = tail -F /var/log/app2x1y9z.log\n"},
		{Name: "run.sh", Text: "A_PASSWORD=$(cat /run/secrets/a)\nB_PASSWORD=\"$db_pass\"\nC_PASSWORD=$PASS\nstart.sh\n"},
		{Name: "compose.yaml", Text: "services:\n  kafka:\n    image: apache/kafka:3.9.1@sha256:0a1b2c3d4e5f\n    secrets:\n      - db_password\n" +
			"    environment:\n      CLUSTER_ID: MkU3OEVBNTcwNTJENDM2Qk\n      KAFKA_SSL_KEYSTORE_CREDENTIALS: keystore_creds\n" +
			"      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka01:9093,2@kafka02:9093\n      KAFKA_SSL_KEY_PASSWORD: \"{{ vault_password }}\"\n"},
	}
	redacted, err := core.Redact(files)
	require.NoError(t, err)
	assert.Equal(t, files, redacted)
}

// deleteFiles removes the rewritten files from a result and from the stages in it.
func deleteFiles(value any) {
	switch value := value.(type) {
	case map[string]any:
		delete(value, "files")
		delete(value, "documents")
		for _, field := range value {
			deleteFiles(field)
		}
	case []any:
		for _, item := range value {
			deleteFiles(item)
		}
	}
}
