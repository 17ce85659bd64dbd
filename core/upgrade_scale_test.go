package core_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
)

func BenchmarkUpgrade300Brokers(b *testing.B) {
	request := core.UpgradeRequest{
		Versions: release.Versions{Kafka: release.MustParse("2.8")}, To: release.Versions{Kafka: release.MustParse("4.1")},
		Inputs: map[string]string{"controllers": "c1,c2,c3"},
	}
	for id := range 300 {
		text := fmt.Sprintf("broker.id=%d\nlisteners=PLAINTEXT://k%[1]d:9092\nlog.dirs=/data\nzookeeper.connect=zk1:2181\n", id)
		request.Files = append(request.Files, core.File{Name: fmt.Sprintf("server-%d.properties", id), Text: text})
	}
	for b.Loop() {
		_, err := core.Upgrade(request)
		require.NoError(b, err)
	}
}
