package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/workload"
)

// software is the releases and libraries that a plan is for.
type software struct {
	versions release.Versions
	// writers and readers are every Kafka client in the plan, the application's first.
	writers, readers []client
	hasConsumer      bool
	// ships and collects say whether Flume takes log files to Kafka, and Kafka to HDFS.
	ships, collects bool
	channel         workload.Channel
	codec           string
	kraft           bool
	// format is how the brokers store records.
	format sizing.RecordFormat
}

func (s *software) clients() []client { return slices.Concat(s.writers, s.readers) }

// newest returns a product's latest release that suits, or else its latest.
func newest(p release.Product, suits func(release.Version) bool) release.Version {
	for _, v := range slices.Backward(catalog.Releases(p)) {
		if suits(v) {
			return v
		}
	}
	return catalog.Newest(p)
}

// softwareFor picks the versions and clients that the user left open, to suit a release of the brokers.
func (d *design) softwareFor(broker release.Version) software {
	s := software{hasConsumer: d.HasConsumer(), format: sizing.FormatOf(broker)}
	stated := d.given.Versions()
	stated.Flume = d.Flume.Version
	s.versions.Kafka = broker
	anyScala := d.Producer.Client == workload.Scala || s.hasConsumer && d.Consumer.Client == workload.Scala
	application := func(family workload.Client, reads bool, section string) client {
		c := client{family: cmp.Or(family, workload.Java), version: broker, reads: reads, section: section}
		switch product := c.family.Product(); {
		case !stated.Of(product).IsZero():
			c.version = catalog.Resolve(product, *stated.Of(product))
		case product == release.Librdkafka:
			c.version = catalog.Newest(product)
		case anyScala && broker.AtLeast("2.0"):
			c.version = release.MustParse("1.1.1")
		}
		if family == "" && !c.exists() {
			c.family = workload.Scala
		}
		*s.versions.Of(c.family.Product()) = c.version
		return c
	}
	s.writers = []client{application(d.Producer.Client, false, "producer")}
	if s.hasConsumer {
		s.readers = []client{application(d.Consumer.Client, true, "consumer")}
	}
	if !s.hasConsumer || d.HasFlume() {
		s.ships, s.collects = d.Flume.Topology != workload.KafkaToHDFS, d.Flume.Topology != workload.FilesToKafka
		if s.versions.Flume = catalog.Resolve(release.Flume, stated.Flume); stated.Flume.IsZero() {
			s.versions.Flume = newest(release.Flume, func(v release.Version) bool { return flumeClient(v, true).worksWith(broker) })
		}
	}
	if s.ships {
		s.writers = append(s.writers, flumeClient(s.versions.Flume, false))
	}
	if s.collects {
		s.readers = append(s.readers, flumeClient(s.versions.Flume, true))
	}
	keepsZooKeeper := d.previous.Quorum == ZooKeeperQuorum && broker.Before("4.0")
	s.kraft = broker.AtLeast("3.3") && !keepsZooKeeper &&
		!slices.ContainsFunc(s.readers, func(c client) bool { return c.family == workload.Scala })
	return s
}

func (d *design) chooseSoftware() *refusal {
	broker := catalog.Resolve(release.Kafka, d.Kafka.Version)
	if d.Kafka.Version.IsZero() {
		broker = newest(release.Kafka, func(v release.Version) bool {
			s := d.softwareFor(v)
			return !slices.ContainsFunc(s.clients(), func(c client) bool { return c.exists() && !c.worksWith(v) })
		})
	}
	d.software = d.softwareFor(broker)
	if broker.Before("0.8.1") {
		return refuse("kafka.version", "Kafka %s has no settings per topic, and before 0.8 no replication, so plans start at 0.8.1.", broker).setting("0.8.1.1", "kafka.version")
	}
	if v := d.versions.Flume; !v.IsZero() && v.Before("1.6") {
		return refuse("flume.version", "Flume %s has no Kafka source, channel or sink. They came with 1.6.", v).setting("1.6.0", "flume.version")
	}
	if v := d.versions.Flume; v.Major() > catalog.Newest(release.Flume).Major() {
		return refuse("flume.version", "Flume %s has no HDFS sink, and its Kafka source, channel and sink are a separate project, so plans end at Flume %s.",
			v, catalog.Newest(release.Flume)).setting(catalog.Newest(release.Flume), "flume.version")
	}
	// A Scala client holds the other at its release, so it is the one to name.
	clients := d.clients()
	slices.SortStableFunc(clients, func(a, b client) int { return cmp.Compare(b.family, a.family) })
	for _, c := range clients {
		if no := d.checkClient(c); no != nil {
			return no
		}
	}
	d.unknownReleaseRisks()
	return firstRefusal(d.chooseCodec, d.checkHeaders, d.checkGroups, d.chooseChannel)
}

func (d *design) unknownReleaseRisks() {
	stated := d.given.Versions()
	for _, product := range release.Products() {
		v := *d.versions.Of(product)
		if given := *stated.Of(product); catalog.IsConfluentVersion(product, given) && !v.IsZero() {
			d.risk("confluent-"+string(product), fmt.Sprintf("Version %s is Confluent Platform's, so the plan is for Apache %s %s.", given, product.Title(), v))
		}
		if product == release.Client && v == d.versions.Kafka || v.Compare(catalog.Newest(product)) <= 0 {
			continue
		}
		message := fmt.Sprintf("%s %s is newer than any release that sluice knows, so the keys are those of %s.", product.Title(), v, catalog.Newest(product))
		d.risk("newer-"+string(product), message)
	}
}

func (d *design) checkClient(c client) *refusal {
	broker, versionPath := d.versions.Kafka, c.section+".version"
	if c.exists() && c.worksWith(broker) {
		if old := sizing.FormatOf(c.speaks()); c.reads && old < d.format {
			d.risk("old-format", fmt.Sprintf("The brokers convert every batch for %s, which reads only an older record format. That costs heap and processor time that this plan does not count.", c), versionPath)
		}
		return nil
	}
	no := refuse(versionPath, "Kafka %s does not work with %s.", broker, c)
	switch {
	case c.section == "flume":
		no.reason = fmt.Sprintf("Kafka %s does not work with Flume %s, whose Kafka client is %s.", broker, d.versions.Flume, c.version)
	case !c.exists():
		no.reason = fmt.Sprintf("There is no such %s as %s.", c.section, c)
	}
	product := c.family.Product()
	if c.section == "flume" {
		product = release.Flume
	}
	at := func(v release.Version) client {
		if c.section == "flume" {
			return flumeClient(v, c.reads)
		}
		return client{family: c.family, version: v, reads: c.reads}
	}
	suits := func(v release.Version) bool { return at(v).exists() && at(v).worksWith(broker) }
	// The producer and the consumer share one release of a library.
	var stated []string
	for _, other := range d.clients() {
		if path := other.section + ".version"; other.section != "flume" && other.family.Product() == product && d.Stated(path) {
			stated = append(stated, path)
		}
	}
	switch v := newest(product, suits); {
	case c.section == "flume":
		return no.setting(v, versionPath)
	case suits(v) && len(stated) > 0:
		no.limit = stated[0]
		return no.setting(v, stated...)
	default:
		no.limit = c.section + ".client"
		return no.setting("", append(stated, no.limit)...)
	}
}
