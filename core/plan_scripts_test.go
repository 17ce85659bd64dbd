package core_test

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runShell(t *testing.T, directory, script string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no shell to run the script with")
	}
	shell := exec.Command("sh", "-c", script)
	shell.Dir, shell.Env = directory, []string{"PATH=" + directory + string(os.PathListSeparator) + os.Getenv("PATH")}
	output, err := shell.CombinedOutput()
	return string(output), err
}

func writeJar(t *testing.T, path, entry string) {
	t.Helper()
	file, err := os.Create(path)
	require.NoError(t, err)
	archive := zip.NewWriter(file)
	_, err = archive.Create(entry)
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	require.NoError(t, file.Close())
}

func TestPlannedHDFSPathHasAScheme(t *testing.T) {
	for root, expected := range map[string]string{
		"": "hdfs:///data", "/": "hdfs://", "/raw/": "hdfs:///raw", "//namenode/raw": "hdfs://namenode/raw", "s3a://bucket": "s3a://bucket",
	} {
		plan := planOf(t, usualTraffic("flume.hdfsPath", root))
		assert.Equal(t, expected+"/events/%Y%m%d", propertiesOf(t, plan.File("flume.conf").Text)["collector.sinks.k1.hdfs.path"])
	}
	assert.True(t, riskOf(planOf(t, usualTraffic("flume.hdfsPath", "file:///raw")), "local-path").Loses)
}

func TestStartScriptNamesWhatHadoopLacks(t *testing.T) {
	plan, directory := planOf(t, usualTraffic()), t.TempDir()
	const flumeStub = "#!/bin/sh\ncase $2 in " +
		"--dryrun) echo \"java -cp $PWD:$PWD/lib/* -Djava.library.path= Application\";; *) echo started;; esac\n"
	require.NoError(t, os.WriteFile(filepath.Join(directory, "flume-ng"), []byte(flumeStub), 0o700))
	require.NoError(t, os.Mkdir(filepath.Join(directory, "lib"), 0o700))
	for _, name := range []string{"flume.conf", "start-flume.sh"} {
		require.NoError(t, os.WriteFile(filepath.Join(directory, name), []byte(plan.File(name).Text), 0o700))
	}
	for _, missing := range [][2]string{
		{"org/apache/hadoop/fs/FileSystem.class", "Hadoop is not on Flume's classpath"},
		{"org/apache/hadoop/hdfs/DistributedFileSystem.class", "HDFS client is not on Flume's classpath"},
		{"core-site.xml", "hdfs.path names no NameNode"},
	} {
		output, err := runShell(t, directory, "./start-flume.sh")
		require.Error(t, err)
		assert.Contains(t, output, missing[1])
		assert.NotContains(t, output, "started")
		writeJar(t, filepath.Join(directory, "lib", filepath.Base(missing[0])+".jar"), missing[0])
	}
	output, err := runShell(t, directory, "./start-flume.sh")
	require.NoError(t, err)
	assert.Equal(t, "started\n", output)
}

func TestBrokerEnvironmentNamesALowFileLimit(t *testing.T) {
	output, err := runShell(t, t.TempDir(), "ulimit -n 200\n"+planOf(t, usualTraffic()).File("kafka-env.sh").Text)
	if err == nil {
		t.Skip("this user may raise the hard limit")
	}
	assert.Contains(t, output, "the broker needs 100000 open files, and the hard limit is 200. Raise nofile")
}

// The kafka-server-start.sh of 0.8.1 overwrites KAFKA_HEAP_OPTS, and its kafka-run-class.sh passes KAFKA_OPTS last.
func TestBrokerHeapIsInKafkaOptsBefore082(t *testing.T) {
	script := planOf(t, usualTraffic("kafka.version", "0.8.1.1")).File("kafka-env.sh").Text
	output, err := runShell(t, t.TempDir(), "KAFKA_OPTS=-Dx=1\n"+script+`echo "<$KAFKA_OPTS>"`)
	require.NoError(t, err)
	assert.Contains(t, output, "<-Dx=1 -Xms1024m -Xmx1024m -XX:MaxDirectMemorySize=")
	assert.NotContains(t, planOf(t, usualTraffic("kafka.version", "0.8.2.2")).File("kafka-env.sh").Text, "KAFKA_OPTS")
}
