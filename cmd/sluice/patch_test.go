//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runTool(t *testing.T, stdin string, command ...string) {
	t.Helper()
	if _, err := exec.LookPath(command[0]); err != nil {
		t.Skipf("%s is not installed", command[0])
	}
	process := exec.Command(command[0], command[1:]...)
	process.Stdin = strings.NewReader(stdin)
	output, err := process.CombinedOutput()
	require.NoError(t, err, "%s\n%s", output, stdin)
}

func runWithSeparateOutput(args ...string) (stdout, stderr string) {
	var out, log strings.Builder
	run(args, strings.NewReader(""), &out, &log)
	return out.String(), log.String()
}

// assertPatchMatchesWrite applies the output of args with --diff by both tools, and compares path with the result of writeFlags.
func assertPatchMatchesWrite(t *testing.T, path, content, writeFlags string, args ...string) (notes string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	diff, notes := runWithSeparateOutput(append(slices.Clone(args), "--diff")...)
	assert.NotContains(t, diff+notes, "FAKE")
	_, output := sluice("", slices.Concat(args, strings.Fields(writeFlags))...)
	expected := contentOf(t, path)
	require.NotEqual(t, expected, content, output)
	gitApply := []string{"git", "apply", "-p0"}
	if strings.Contains(notes, "--unidiff-zero") {
		gitApply = append(gitApply, "--unidiff-zero")
	}
	for _, command := range [][]string{{"patch", "-p0", "--fuzz=0", "--batch"}, gitApply} {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
		runTool(t, diff, command...)
		assert.Equal(t, expected, contentOf(t, path), "%s\n%s", command[0], diff)
	}
	return notes
}

const repeatedKeyConfig = "bootstrap.servers=mq:9092\nlinger.ms=5\nacks=all\nlinger.ms=6\nssl.key.password=FAKEpassword\n"

func TestPatchAppliesToEveryEncoding(t *testing.T) {
	for name, content := range map[string]string{
		"LF":                repeatedKeyConfig,
		"CRLF":              strings.ReplaceAll(repeatedKeyConfig, "\n", "\r\n"),
		"no final newline":  "ssl.key.password=FAKEpassword\nbootstrap.servers=mq:9092\nlinger.ms=5\nlinger.ms=6",
		"BOM":               "\uFEFF# producer\n" + repeatedKeyConfig,
		"GBK":               "# \xd2\xb5\xce\xf1\n" + repeatedKeyConfig,
		"unrecognised key":  "my.login=FAKE\n" + repeatedKeyConfig,
		"multi-line secret": "ssl.keystore.key=FAKE\\\n  FAKE\\\n  FAKE\n" + repeatedKeyConfig,
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			assert.NotContains(t, assertPatchMatchesWrite(t, "conf/producer.properties", content, "--fix", "check", "conf"), "--unidiff-zero")
		})
	}
}

func TestPatchAppliesWithSecretOnAnyLine(t *testing.T) {
	lines := []string{"linger.ms=5\n", "bootstrap.servers=mq:9092\n", "acks=1\n", "batch.size=1000\n", "linger.ms=6\n", "acks=all\n"}
	for index := range len(lines) + 1 {
		t.Chdir(t.TempDir())
		content := strings.Join(slices.Insert(slices.Clone(lines), index, "ssl.key.password=FAKEpassword\n"), "")
		notes := assertPatchMatchesWrite(t, "producer.properties", content, "--fix", "check", "producer.properties")
		assert.Equal(t, index == 1 || index == 3, strings.Contains(notes, "--unidiff-zero"), "the secret is on line %d", index+1)
	}
}

func TestPatchAppliesToEveryPath(t *testing.T) {
	for _, path := range []string{"my conf/producer 1.properties", `a"b/producer.properties`, "配置/producer.properties"} {
		t.Chdir(t.TempDir())
		absolute, err := filepath.Abs(path)
		require.NoError(t, err)
		for _, argument := range []string{"./" + path, absolute} {
			assertPatchMatchesWrite(t, path, repeatedKeyConfig, "--fix", "check", argument)
		}
	}
}

func TestPatchNamesBaseOfPathOutsideWorkingDirectory(t *testing.T) {
	root := resolvePath(t.TempDir())
	require.NoError(t, os.WriteFile(filepath.Join(root, "producer.properties"), []byte(repeatedKeyConfig), 0o644))
	require.NoError(t, os.Mkdir(filepath.Join(root, "work"), 0o755))
	t.Chdir(filepath.Join(root, "work"))
	diff, notes := runWithSeparateOutput("check", "../producer.properties", "--diff")
	assert.Contains(t, notes, "relative to "+root+":")
	runTool(t, diff, "patch", "-p0", "-d", root)
	assert.NotContains(t, contentOf(t, "../producer.properties"), "linger.ms=5")
}

func TestPatchOfTuneAndUpgradeApplies(t *testing.T) {
	for _, command := range []string{
		"tune flume.conf --flume 1.6 --rate 5000 --size 1KB --write --force",
		"upgrade flume.conf --flume 1.6 --to-flume 1.11 --write --force",
	} {
		t.Chdir(t.TempDir())
		content := strings.ReplaceAll(original, "a.sinks.k.channel = c\n", "a.sinks.k.channel = c\na.sinks.k.token = FAKEtoken\n")
		args, writeFlags, _ := strings.Cut(command, " --write")
		assertPatchMatchesWrite(t, "flume.conf", content, "--write"+writeFlags, strings.Fields(args)...)
	}
}

func TestPatchOmitsFileWhoseChangedLineHasSecret(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("producer.properties", []byte(repeatedKeyConfig), 0o644))
	require.NoError(t, os.WriteFile("producer2.properties", []byte("ssl.key.password=FAKEold\n"+repeatedKeyConfig), 0o644))
	diff, notes := runWithSeparateOutput("check", ".", "--diff")
	assert.NotContains(t, diff+notes, "FAKE")
	assert.NotContains(t, diff, "producer2")
	assert.Contains(t, notes, "producer2.properties is not in the patch, because a changed line may contain a secret")
	assert.Contains(t, notes, "1 - ssl.key.password=${hidden}")
	runTool(t, diff, "git", "apply", "-p0")
	assert.NotContains(t, contentOf(t, "producer.properties"), "linger.ms=5")
}
