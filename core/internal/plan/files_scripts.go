package plan

import (
	"strings"

	"github.com/sluice/sluice/core/units"
)

// hadoopCheck takes the classpath from flume-ng's dry run, so that it covers every way of supplying Hadoop.
// A jar's central directory stores the names of its entries uncompressed, which grep can search.
const hadoopCheck = `classpath=$(flume-ng agent --dryrun --conf "$here" --classpath "$flume_conf" 2>/dev/null |
  sed -n 's/.* -cp \(.*\) -Djava.library.path=.*/\1/p')
find_resource() (
  IFS=:
  for entry in $classpath; do
    if [ -f "$entry/$1" ] || { [ -f "$entry" ] && grep -qF "$1" "$entry"; }; then exit 0; fi
  done
  exit 1
)
exit_with_error() { echo "start-flume.sh: $1" >&2; exit 1; }
if [ -n "$classpath" ]; then
  find_resource org/apache/hadoop/fs/FileSystem.class ||
    exit_with_error "Hadoop is not on Flume's classpath. Set HADOOP_HOME, put hadoop on the PATH, or set FLUME_CLASSPATH in flume-env.sh."
  ! grep -q '^[^#]*hdfs\.path *= *hdfs:' "$here/flume.conf" || find_resource org/apache/hadoop/hdfs/DistributedFileSystem.class ||
    exit_with_error "Hadoop's HDFS client is not on Flume's classpath. Set HADOOP_HOME, or add it to FLUME_CLASSPATH in flume-env.sh."
  ! grep -Eq '^[^#]*hdfs\.path *= *(hdfs://)?/' "$here/flume.conf" || find_resource core-site.xml ||
    exit_with_error "hdfs.path names no NameNode, and Flume's classpath has no core-site.xml. Set HADOOP_CONF_DIR or flume.hdfsPath."
fi`

func (d *design) buildStartScript(t *tier, directory, agent string) *file {
	f := d.newFile(directory+"start-flume.sh", "shell", startOpening)
	f.Executable = true
	f.line("set -eu")
	f.line(`here=$(dirname "$0")`)
	f.comment("Flume's own conf directory supplies the log4j config, unless this directory has one. Without it, Flume logs no errors.")
	f.line(`flume_conf=${FLUME_HOME:-$(dirname "$(command -v flume-ng)")/..}/conf`)
	if !t.ships {
		f.comment("The HDFS sink needs Hadoop's client, which Flume does not include.")
		f.line("%s", hadoopCheck)
	}
	f.comment("--conf makes Flume read flume-env.sh. Without reloading, an edit cannot restart the agent on its old heap.")
	f.line(`exec flume-ng agent --name %s --conf "$here" --conf-file "$here/flume.conf" --classpath "$flume_conf" --no-reload-conf`, agent)
	return f
}

// getHDFSRoot returns flume.hdfsPath with a scheme. Hadoop resolves a path without one against fs.defaultFS, which defaults to
// the local disk.
func (d *design) getHDFSRoot() string {
	root := d.Flume.HDFSPath
	switch {
	case strings.HasPrefix(root, "//"):
		root = "hdfs:" + root
	case strings.HasPrefix(root, "/"):
		root = "hdfs://" + root
	}
	return strings.TrimSuffix(root, "/")
}

func (d *design) brokerEnvironment() *file {
	c := d.cluster
	f := d.newFile("kafka-env.sh", "shell", "Source this on each broker before kafka-server-start.sh.")
	if d.joinsCluster() {
		f.Purpose = "The least memory that each running broker needs for events of this size. Keep any figure that is already higher."
	}
	f.explain("broker-heap")
	f.explain("broker-direct")
	f.line(`export KAFKA_HEAP_OPTS="-Xms%[1]s -Xmx%[1]s -XX:MaxDirectMemorySize=%s"`, jvmSize(c.heap), jvmSize(c.direct))
	f.chosen("-Xmx", jvmSize(c.heap), "broker-heap")
	f.chosen("-XX:MaxDirectMemorySize", jvmSize(c.direct), "broker-direct")
	if d.versions.Kafka.Before("0.8.2") {
		f.comment("This release's kafka-server-start.sh overwrites KAFKA_HEAP_OPTS. KAFKA_OPTS comes later on the JVM's command line.")
		f.line(`export KAFKA_OPTS="${KAFKA_OPTS:-} $KAFKA_HEAP_OPTS"`)
	}
	f.explain("file-handles")
	f.line(`[ "$(ulimit -n)" = unlimited ] || [ "$(ulimit -n)" -ge %[1]d ] || ulimit -n %[1]d 2>/dev/null || \`, c.fileHandles)
	f.chosen("ulimit -n", textOf(c.fileHandles), "file-handles")
	f.line(`  { echo "kafka-env.sh: the broker needs %d open files, and the hard limit is $(ulimit -Hn).`+
		` Raise nofile in /etc/security/limits.conf, or LimitNOFILE in the systemd unit." >&2; false; }`, c.fileHandles)
	// Each segment maps its two indexes, and Linux allows 65,530 maps.
	if maps := 2 * 2 * c.segments; maps > 65530 {
		f.comment("Also allow twice the memory maps of %s, as root: sysctl -w vm.max_map_count=%d",
			units.Plural(c.segments, "segment"), units.RoundUp(maps, 65536))
	}
	return f
}
