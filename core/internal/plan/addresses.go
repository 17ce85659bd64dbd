package plan

import (
	"fmt"
	"strings"
)

// The plan's placeholder names are under example.net, which resolves to nothing of anyone's.
const (
	brokerPort, controllerPort, zooKeeperPort = "9092", "9093", "2181"
	firstControllerID                         = 1001
)

func (d *design) bootstrapServers() string {
	if stated := d.Kafka.BootstrapServers; stated != "" {
		return strings.ReplaceAll(stated, " ", "")
	}
	const enoughToFindTheRest = 3
	return listOf(min(d.cluster.brokers, enoughToFindTheRest), func(i int64) string { return fmt.Sprintf("kafka-%d.example.net:%s", i+1, brokerPort) })
}

// firstBroker is the address of the broker that server.properties is written for.
func (d *design) firstBroker() (host, port string) {
	address, _, _ := strings.Cut(d.bootstrapServers(), ",")
	return splitAddress(address)
}

// splitAddress keeps the brackets of an IPv6 host, as listeners take it.
func splitAddress(address string) (host, port string) {
	colon := strings.LastIndexByte(address, ':')
	return address[:colon], address[colon+1:]
}

// combined reports whether the one broker is its own controller.
// A running dedicated controller stays dedicated.
func (d *design) combined() bool {
	return d.cluster.brokers == 1 && d.controllers() == 1 && d.previous.Quorum != DedicatedQuorum
}

// controllerPort is where the first controller listens. Beside a broker it needs another port.
func (d *design) controllerPort() string {
	if _, port := d.firstBroker(); d.combined() && strings.TrimLeft(port, "0") == controllerPort {
		return brokerPort
	}
	return controllerPort
}

func (d *design) voters() string {
	if host, _ := d.firstBroker(); d.combined() {
		return "1@" + host + ":" + d.controllerPort()
	}
	return listOf(d.controllers(), func(i int64) string {
		return fmt.Sprintf("%d@controller-%d.example.net:%s", firstControllerID+i, i+1, controllerPort)
	})
}

func (d *design) zooKeeper() string {
	return listOf(d.controllers(), func(i int64) string { return fmt.Sprintf("zookeeper-%d.example.net:%s", i+1, zooKeeperPort) })
}

func listOf(count int64, item func(int64) string) string {
	items := make([]string, count)
	for i := range count {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}
