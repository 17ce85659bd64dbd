package sizechain_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/sizechain"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/sizing"
)

func chainOf(t *testing.T, input core.Input) sizechain.Chain {
	t.Helper()
	var files []assemble.File
	for _, f := range input.Files {
		files = append(files, assemble.File{Name: f.Name, Content: f.Content()})
	}
	pipelines, _, err := assemble.Load(assemble.Input{Files: files, Versions: input.Versions})
	require.NoError(t, err)
	routes := sizechain.Routes(pipelines[0])
	require.Len(t, routes, 1)
	return routes[0].Chain(sizing.Record{})
}

func randomPipeline(r *rand.Rand) core.Input {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	const address = "bootstrap.servers=mq1:9092\n"
	input := core.Input{
		Versions: release.Versions{
			Kafka: release.MustParse(pick("0.9.0.1", "0.10.0.1", "0.10.2.2", "2.2.2", "3.9.1")), Librdkafka: release.MustParse(pick("1.0.1", "1.9.2", "2.15.0")),
		},
		Files: []core.File{{Name: "server.properties", Text: "broker.id=1\nzookeeper.connect=zk1:2181\nlog.dirs=/srv/kafka\n" + pick("", "log.segment.bytes=10000000\n")}},
	}
	add := func(name, text string) {
		input.Files = append(input.Files, core.File{Name: name + ".properties", Text: text})
	}
	if r.IntN(2) == 0 {
		add("topic", "cleanup.policy=delete\n")
	}
	switch compression := pick("", "compression.type=gzip\n"); r.IntN(3) {
	case 0:
		input.Versions.Librdkafka = release.Version{}
		add("producer", address+compression)
		add("consumer", address+"group.id=g\n")
	case 1:
		add("librdkafka-writer", address+compression)
		add("librdkafka-reader", address+"group.id=g\nsession.timeout.ms=30000\n"+pick("", "receive.message.max.bytes=60000000\n"))
	default:
		add("librdkafka", address+"acks=all\ngroup.id=g\nsession.timeout.ms=30000\n"+pick("", "fetch.max.bytes=2000000\n", "receive.message.max.bytes=60000000\n"))
	}
	return input
}

func TestCarriedRecordsPassAndLeaveNoGap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		input, value := randomPipeline(r), 1+r.Int64N(1<<(20+r.IntN(10)))
		raises, err := chainOf(t, input).Carry(value)
		require.NoError(t, err)
		var edits []report.Edit
		for _, raise := range raises {
			before, _ := raise.Limit.Int()
			assert.Greater(t, raise.To, before, raise.Limit.Key)
			edits = append(edits, raise.Change().Edits...)
		}
		input.Files, err = core.Apply(input.Files, edits)
		require.NoError(t, err)
		about := fmt.Sprint(value, input.Versions, input.Files)
		require.Nil(t, chainOf(t, input).FirstHit(value), about)
		result, err := core.Check(core.CheckRequest{Input: input})
		require.NoError(t, err)
		require.False(t, result.Has(report.Warning), "%s\n%v", about, result.Findings)
	}
}

func TestConsumersAreRaisedBeforeProducers(t *testing.T) {
	raises, err := sizechain.Route{Versions: release.Versions{Kafka: release.MustParse("0.9.0.1")}}.Chain(sizing.Record{}).Carry(5000000)
	require.NoError(t, err)
	var got []string
	for _, raise := range raises {
		got = append(got, fmt.Sprint(raise.Limit.Key, "=", raise.To))
	}
	assert.Equal(t, []string{"max.partition.fetch.bytes=5000026", "replica.fetch.max.bytes=5000026", "message.max.bytes=5000026", "max.request.size=5000026"}, got)
	assert.False(t, slices.ContainsFunc(raises, func(r sizechain.Raise) bool { return r.Optional }))
}

func TestNoSettingCarriesTwoGiB(t *testing.T) {
	_, err := sizechain.Route{Versions: release.Versions{Kafka: release.MustParse("3.9.1")}}.Chain(sizing.Record{}).Carry(1 << 31)
	assert.ErrorContains(t, err, "split the record")
}
