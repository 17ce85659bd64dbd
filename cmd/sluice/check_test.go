package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sluice(stdin string, args ...string) (status int, output string) {
	var printed bytes.Buffer
	return run(args, strings.NewReader(stdin), &printed, &printed), printed.String()
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// The comment is GBK, the line ends are CRLF, and the last line has none.
const agent = "# \xd2\xb5\xce\xf1\r\na.sources = r\r\na.channels = c\r\na.sinks = k\r\na.sources.r.type = seq\r\na.sources.r.channels = c\r\n" +
	"a.channels.c.type = file\r\na.channels.c.capactiy = 50000\r\na.sinks.k.type = avro\r\na.sinks.k.hostname = h\r\na.sinks.k.port = 1\r\n" +
	"a.sinks.k.truststore-password = hunter2-hunter2\r\na.sinks.k.channel = old\r\na.sinks.k.channel = c"

func TestFixChangesOnlyTheBytesOfSafeFixes(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("flume.conf", []byte(agent), 0o600))

	for _, format := range []string{"text", "json", "sarif"} {
		status, output := sluice("", "check", ".", "--diff", "--format", format)
		assert.Equal(t, 0, status, output)
		assert.Contains(t, output, "a.sinks.k.channel")
		assert.NotContains(t, output, "hunter2")
	}
	assert.Equal(t, agent, contentOf(t, "flume.conf"))

	status, output := sluice("", "check", ".", "--fix")
	assert.Equal(t, 0, status, output)
	assert.Equal(t, strings.Replace(agent, "a.sinks.k.channel = old\r\n", "", 1), contentOf(t, "flume.conf"))

	_, output = sluice("", "check", ".", "--fix")
	assert.NotContains(t, output, "Wrote")
}

func TestStandardInputCannotBeFixedInPlace(t *testing.T) {
	status, output := sluice(agent, "check", "-", "--fix")
	assert.Equal(t, 2, status)
	assert.Contains(t, output, "cannot be changed in place")
}

func TestUsersTextCannotDriveTheTerminalOrTheWorkflow(t *testing.T) {
	for _, format := range []string{"text", "github"} {
		_, output := sluice("bootstrap.servers=b:1\nlinger.ms=\x1b[2J\\n::stop-commands::x\n", "check", "-", "--format", format)
		assert.Contains(t, output, "linger.ms")
		assert.NotContains(t, output, "\x1b")
		assert.NotContains(t, output, "\n::stop")
	}
}

func TestEndlessInputIsRefused(t *testing.T) {
	status, output := sluice(strings.Repeat("a", 9<<20), "check", "-")
	assert.Equal(t, 2, status)
	assert.Contains(t, output, "limit on file size")
}

func TestALargeTreeIsReportedInTheOrderOfItsNames(t *testing.T) {
	t.Chdir(t.TempDir())
	var want []string
	for i := range 300 {
		name := fmt.Sprintf("team%d/app%03d/producer.properties", i/100, i)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		// Their lengths differ, so that they are not finished in the order that they are begun.
		require.NoError(t, os.WriteFile(name, []byte("bootstrap.servers=b:1\nlinger.ms=soon\n"+strings.Repeat("# remark\n", i%7*200)), 0o644))
		want = append(want, name)
	}
	_, first := sluice("", "check", ".")
	assert.Equal(t, want, regexp.MustCompile(`(?m)^team\S+properties`).FindAllString(first, -1))
	_, second := sluice("", "check", "team2", "team0", "team1")
	assert.Equal(t, first, second)
}
