package kafka

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/sizechain"
	"github.com/sluice/sluice/core/report"
)

func recordTooLarge() *rule.Rule {
	const largest = "-- sluice.yaml --\ntraffic:\n  maxEventSize: "
	const roomy = javaProducer + "max.request.size=2000000\n"
	return &rule.Rule{
		ID: "kafka/record-too-large", Severity: report.Error, Stage: rule.Run,
		Summary: "The largest record of the workload does not fit through a hard limit.",
		Explanation: "A record meets limits in the producer, the broker's socket, the topic, the log segment and, on old releases and in librdkafka, " +
			"the followers and consumers. Each counts its own overhead. The finding names the first that the record hits, and its fix raises them all. " +
			"Compression never helps in the producer; at the broker it may, so there the finding is then a warning. " +
			"A limit of a part that was not supplied gives a note.",
		Evidence: "KafkaProducer.ensureValidRecordSize, NetworkReceive, UnifiedLog.append and KIP-74; rd_kafka_msg_new0",
		Examples: []rule.Example{
			{Kafka: "3.9.1", Bad: zkBroker + javaProducer + largest + "1048490\n", Good: zkBroker + javaProducer + largest + "1048489\n"},
			{Kafka: "2.4.1", Bad: zkBroker + roomy + largest + "999941\n", Good: zkBroker + roomy + largest + "999940\n"},
			{Kafka: "2.5.1", Bad: zkBroker + roomy + largest + "1048517\n", Good: zkBroker + roomy + largest + "1048516\n"},
			{Kafka: "3.9.1", Librdkafka: "2.15.0", Bad: zkBroker + rdProducer + largest + "999965\n", Good: zkBroker + rdProducer + largest + "999964\n"},
		},
		Check: func(p *rule.Pass) {
			if p.Workload == nil {
				return
			}
			flows := p.Resolved().Flows
			for _, route := range routesOf(p) {
				for _, flow := range flows {
					if flow.MaxEventSize > 0 && route.Takes(flow.Topic, len(flows)) {
						checkRecord(p, route.chain(sizechain.ShapeOf(flow.Traffic)), int64(flow.MaxEventSize))
					}
				}
			}
		},
	}
}

func checkRecord(p *rule.Pass, chain *sizechain.Chain, value int64) {
	for _, unknown := range chain.Unknown {
		p.SkipAt(rule.AtValue(unknown), report.Skipped{
			Component: unknown.Config.Label, Reason: report.SkipThroughput,
			Message: fmt.Sprintf("The largest record was not compared with %s, whose value is not known.", unknown.Key),
		})
	}
	hit := chain.FirstHit(value)
	if hit == nil {
		return
	}
	// A limit in sight says more than a default that may have been raised elsewhere.
	if i := slices.IndexFunc(chain.Hops, func(h sizechain.Hop) bool { return h.Hard && !h.Assumed && value > h.Largest }); i >= 0 {
		hit = &chain.Hops[i]
	}
	problem := rule.Problem{
		At:      locate(chain, hit),
		Message: fmt.Sprintf("a record of %s does not fit %s", exactly(value), describe(hit)),
		Details: []string{
			fmt.Sprintf("That limit counts %s: %s. The largest value that passes it is %s.", hit.Compares, exactly(hit.Size(value)), exactly(max(0, hit.Largest))),
			hit.Effect,
		},
	}
	switch {
	case hit.Assumed:
		problem.Severity = report.Note
		problem.Details = append(problem.Details, "That setting was not supplied, so its default is assumed.")
	case hit.AfterCompression:
		problem.Severity = report.Warning
		problem.Details = append(problem.Details, "It passes only if it compresses to below the limit.")
	}
	offerCarry(&problem, chain, value)
	if !p.Faulty(hit.Limit) {
		p.Record(problem)
	}
}
