package sizechain_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/sizechain"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/sizing"
)

// realLimit is a row of testdata/real-limits.jsonl, which `go run . size-limits` in lab/ records:
// on a real broker a value of Largest bytes came back, and one byte more ended in Failure.
type realLimit struct {
	Kafka, Client                     release.Version
	Family, TopicName, Failure        string
	Stage                             sizechain.Stage
	KeyBytes, HeaderBytes, Largest    int64
	Broker, Topic, Producer, Consumer map[string]string
}

func TestChainAgreesWithRealBrokersToTheByte(t *testing.T) {
	record, err := os.ReadFile("testdata/real-limits.jsonl")
	require.NoError(t, err)
	stages := map[string]bool{}
	for line := range bytes.Lines(record) {
		var want realLimit
		require.NoError(t, json.Unmarshal(line, &want))
		stages[want.Family+" "+string(want.Stage)] = true
		t.Run(fmt.Sprintf("kafka-%s/%s/%s", want.Kafka, want.TopicName, want.Stage), func(t *testing.T) {
			shape := sizing.Record{Key: want.KeyBytes}
			if want.HeaderBytes > 0 {
				shape.Headers = []sizing.RecordHeader{{Name: int64(len("trace")), Value: want.HeaderBytes}}
			}
			chain := want.route(t).Chain(shape)
			// Only the follower's own trial has a second replica.
			chain.Hops = slices.DeleteFunc(chain.Hops, func(h sizechain.Hop) bool { return h.Stage == sizechain.Follower && h.Stage != want.Stage })
			assert.Equal(t, want.Largest, chain.Tightest().Largest, want.Failure)
			if hit := chain.FirstHit(want.Largest + 1); hit != nil {
				assert.Equal(t, want.Stage, hit.Stage, want.Failure)
			}
		})
	}
	assert.Len(t, stages, 13, "seven hard stages for Java and six for librdkafka")
}

func (r realLimit) route(t *testing.T) sizechain.Route {
	part := func(role settings.Role, keys map[string]string) *pipeline.Config {
		text := map[settings.Role]string{settings.Broker: "broker.id=1\n", settings.Topic: "retention.bytes=-1\n"}[role]
		versions := release.Versions{Kafka: r.Kafka, Client: r.Client}
		if text == "" {
			text = "bootstrap.servers=localhost:9092\n"
			if r.Family == "librdkafka" {
				role, versions = settings.Librdkafka, release.Versions{Kafka: r.Kafka, Librdkafka: r.Client}
			}
		}
		for key, value := range keys {
			text += key + "=" + value + "\n"
		}
		pipelines, _, err := assemble.Load(assemble.Input{Files: []assemble.File{{Name: "part.properties", Content: text, Role: role}}, Versions: versions})
		require.NoError(t, err)
		return pipelines[0].Configs()[0]
	}
	return sizechain.Route{
		Producer: part(settings.Producer, r.Producer), Broker: part(settings.Broker, r.Broker),
		Topic: part(settings.Topic, r.Topic), Consumer: part(settings.Consumer, r.Consumer), TopicName: r.TopicName,
	}
}
