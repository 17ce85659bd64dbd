//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// original has work for every command that writes, and is longer than one block of a disk.
var original = strings.Repeat("# A line of the user's own.\n", 100) + `a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = seq
a.sources.r.channels = c
a.channels.c.type = memory
a.sinks.k.type = org.apache.flume.sink.kafka.KafkaSink
a.sinks.k.channel = c
a.sinks.k.brokerList = mq1:9092
b.sources = r
b.channels = c
b.sinks = k
b.sources.r.type = seq
b.sources.r.channels = c
b.channels.c.type = file
b.sinks.k.type = avro
b.sinks.k.hostname = h
b.sinks.k.port = 1
b.sinks.k.channel = old
b.sinks.k.channel = c
`

// eachWriter runs a test for every command that replaces flume.conf, in a folder that holds one.
func eachWriter(t *testing.T, test func(t *testing.T, args []string)) {
	t.Helper()
	for _, command := range []string{
		"check flume.conf --flume 1.6 --fix --force",
		"tune flume.conf --flume 1.6 --rate 5000 --size 1KB --write --force",
		"upgrade flume.conf --flume 1.6 --to-flume 1.11 --write --force",
		"plan --rate 5000 --size 1KB --out . --force",
	} {
		args := strings.Fields(command)
		t.Run(args[0], func(t *testing.T) {
			t.Chdir(t.TempDir())
			require.NoError(t, os.WriteFile("flume.conf", []byte(original), 0o644))
			test(t, args)
		})
	}
}

func assertRefused(t *testing.T, output, reason, content string) {
	t.Helper()
	assert.Contains(t, output, reason+"; no file was changed")
	assert.Equal(t, content, contentOf(t, "flume.conf"))
	left, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, left, 1)
}

func TestAWriteGoesThroughALink(t *testing.T) {
	eachWriter(t, func(t *testing.T, args []string) {
		target := filepath.Join(t.TempDir(), "real")
		require.NoError(t, os.Rename("flume.conf", target))
		require.NoError(t, os.Symlink(target, "flume.conf"))
		_, output := sluice("", args...)
		assert.NotEqual(t, original, contentOf(t, target), output)
		_, err := os.Readlink("flume.conf")
		assert.NoError(t, err)
	})
}

func TestAReadOnlyFileStopsAWrite(t *testing.T) {
	eachWriter(t, func(t *testing.T, args []string) {
		require.NoError(t, os.Chmod("flume.conf", 0o444))
		_, output := sluice("", args...)
		assertRefused(t, output, "it is read-only", original)
	})
}

// A limit on file size fails a write midway, as a full disk does.
func TestAFullDiskStopsAWrite(t *testing.T) {
	eachWriter(t, func(t *testing.T, args []string) {
		output, err := exec.Command("sh", append([]string{"-c", `ulimit -f 1 && exec sluice "$@"`, "sh"}, args...)...).CombinedOutput()
		require.Error(t, err)
		assertRefused(t, string(output), "file too large", original)
	})
}

// editor changes flume.conf when it is read from.
type editor struct{}

func (editor) Read([]byte) (int, error) {
	if err := os.WriteFile("flume.conf", []byte("edited"), 0o644); err != nil {
		return 0, err
	}
	return 0, io.EOF
}

// Standard input is read after the named file, so the edit falls between the read and the write.
func TestAnEditSinceTheReadStopsAWrite(t *testing.T) {
	eachWriter(t, func(t *testing.T, args []string) {
		stdin, reason := "bootstrap.servers=mq2:9092\nacks=all\n", "it changed after sluice read it: run the command again"
		if args[0] == "plan" {
			// It reads no config. Without --force, one that appears while it runs is kept.
			require.NoError(t, os.Remove("flume.conf"))
			args, stdin, reason = args[:len(args)-1], "formatVersion: 1\n", "it exists already"
		}
		var output strings.Builder
		assert.Equal(t, 2, run(append(args, "-"), io.MultiReader(editor{}, strings.NewReader(stdin)), &output, &output))
		assertRefused(t, output.String(), reason, "edited")
	})
}

func TestAKillWhileWritingLeavesAWholeFile(t *testing.T) {
	eachWriter(t, func(t *testing.T, args []string) {
		sluice("", args...)
		finished := contentOf(t, "flume.conf")
		// Staging is short, so it may take a few runs to end one there. What is staged then stays.
		for range 100 {
			require.NoError(t, os.WriteFile("flume.conf", []byte(original), 0o644))
			killOnceStaging(t, exec.Command("sluice", args...))
			require.Contains(t, []string{original, finished}, contentOf(t, "flume.conf"))
			if isStaging() {
				return
			}
		}
		t.Skip("every run ended before it could be killed")
	})
}

func isStaging() bool {
	staged, _ := filepath.Glob(".sluice-*")
	return len(staged) > 0
}

func killOnceStaging(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	require.NoError(t, cmd.Start())
	ended := make(chan bool, 1)
	go func() { ended <- cmd.Wait() == nil }()
	for len(ended) == 0 {
		if isStaging() {
			_ = cmd.Process.Kill() // It may have ended by itself.
			<-ended
			return
		}
	}
}
