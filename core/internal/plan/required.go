package plan

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/workload"
)

// unplannable returns what a valid workload lacks, or has wrong, for a plan.
func unplannable(r *workload.Resolved) (errs workload.Errors) {
	need := func(path, message string) { errs = append(errs, &workload.Error{Path: path, Message: message}) }
	if existing := r.Kafka.Existing; existing.Brokers == 0 && existing != (workload.Existing{}) {
		need("kafka.existing.brokers", "a plan for a running cluster needs its number of brokers")
	}
	if fault := addressFault(r.Kafka.BootstrapServers); fault != "" {
		need("kafka.bootstrapServers", fault)
	}
	errs = append(errs, workload.ErrorsOf(ValidateHDFSPath(r.Flume.HDFSPath))...)
	topics := map[string]string{} // by the name of their metrics, which Kafka wants unique (Topic.hasCollision)
	for _, f := range r.Flows {
		if f.PeakEventsPerSecond == 0 && !f.HasByteRate() {
			need(r.PathOf(f, "peakEventsPerSecond"), "a plan needs the peak rate, like 20000")
		}
		if f.AverageEventSize == 0 {
			need(r.PathOf(f, "averageEventSize"), "a plan needs the average event size, like 1KB")
		}
		topic := cmp.Or(f.Topic, r.Kafka.Topic)
		switch metric := strings.ReplaceAll(topic, ".", "_"); {
		case f.Index >= 0 && f.Topic == "":
			need(r.PathOf(f, "topic"), "a plan needs each stream's topic")
		case topics[metric] == topic:
			need(r.PathOf(f, "topic"), "a plan takes each topic once: add the rates of "+topic+" up")
		case topics[metric] != "":
			need(r.PathOf(f, "topic"), "Kafka does not create it beside "+topics[metric]+", since it takes a dot and an underscore for the same: rename one")
		default:
			topics[metric] = topic
		}
	}
	return errs
}

// ValidateHDFSPath rejects a URI with credentials, which a plan would copy into its configs, its lock and its output.
func ValidateHDFSPath(uri string) error {
	if secret.MaskText(uri) == uri && !strings.Contains(uri, "?") {
		return nil
	}
	const message = "a plan takes no credentials or query in the URI: remove them, and set the credentials in Hadoop's core-site.xml"
	return &workload.Error{Path: "flume.hdfsPath", Message: message}
}

// addressFault says why no broker can advertise one of the stated addresses, or is empty.
func addressFault(stated string) string {
	for address := range strings.FieldsSeq(strings.ReplaceAll(stated, ",", " ")) {
		host, port := splitAddress(address)
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return address + " has no port from 1 to 65535"
		}
		if host == "0.0.0.0" || host == "[::]" {
			return address + " stands for every interface, which no client can dial: give the broker's own name or address"
		}
	}
	return ""
}
