package upgrade

import (
	"cmp"
	"strings"

	"github.com/sluice/sluice/core/internal/pipeline"
)

// brokerAddresses returns the address of the client's broker, if its config gives one, or else asks for it.
func (r *rewrite) brokerAddresses(key string) string {
	if address := r.u.knownAddress(r.Config); address != "" {
		return address
	}
	return r.input(inputBrokers, key)
}

// enoughToBootstrap is how many brokers a client is given. It learns of the others from them.
const enoughToBootstrap = 3

func (u *upgrade) knownAddress(client *pipeline.Config) string {
	broker := u.BrokerFor(client)
	if broker == nil {
		return ""
	}
	cluster := u.Cluster(broker)
	if _, known := u.bootstrap[cluster[0]]; !known {
		var addresses []string
		for _, node := range cluster {
			if address := plainAddress(node); address != "" && len(addresses) < enoughToBootstrap {
				addresses = append(addresses, address)
			}
		}
		u.bootstrap[cluster[0]] = strings.Join(addresses, ",")
	}
	return u.bootstrap[cluster[0]]
}

// plainAddress returns where a broker tells plain-text clients to find it, or "".
func plainAddress(broker *pipeline.Config) string {
	first := func(keys ...string) pipeline.Value {
		for _, key := range keys {
			if value := broker.Get(key); value.IsSet() {
				return value
			}
		}
		return pipeline.Value{}
	}
	host, port := first("advertised.host.name", "host.name", "hostname"), first("advertised.port", "port")
	if list := first("advertised.listeners", "listeners"); list.Key == "advertised.listeners" || list.Key != "" && host.Key != "advertised.host.name" {
		listeners, _ := list.List()
		for _, listener := range listeners {
			if address, isPlain := strings.CutPrefix(listener, "PLAINTEXT://"); isPlain && !strings.HasPrefix(address, ":") && !strings.HasPrefix(address, "0.0.0.0") {
				return address
			}
		}
		return ""
	}
	if !host.Known() || host.Text == "" || host.Text == "0.0.0.0" {
		return ""
	}
	return host.Text + ":" + cmp.Or(port.Text, "9092")
}
