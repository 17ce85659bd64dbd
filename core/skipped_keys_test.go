package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
)

func TestBrokerKeysOutsideTheCatalog(t *testing.T) {
	const broker = `broker.id=1
zookeeper.connect=zk:2181
listeners=SASL_PLAINTEXT://:9092
security.inter.broker.protocol=SASL_PLAINTEXT
sasl.mechanism.inter.broker.protocol=PLAIN
listener.name.sasl_plaintext.sasl.enabled.mechanisms=PLAIN
listener.name.sasl_plaintext.plain.sasl.jaas.config=com.example.LoginModule required;
listener.name.sasl_plaintext.connections.max.reauth.ms=60000
allow.everyone.if.no.acl.found=false
super.users=User:admin,User:ops
confluent.support.customer.id=anonymous
`
	r := runCheck(t, core.File{Name: "server.properties", Text: broker})
	assert.Equal(t, []string{
		"server.properties has keys that are not in the key catalog, so their values were not validated: confluent.support.customer.id.",
		"server.properties has listener or authorizer settings whose values were not validated: " +
			"listener.name.sasl_plaintext.connections.max.reauth.ms, allow.everyone.if.no.acl.found.",
	}, r.Unchecked)
	findings := findRule(r, "kafka/security-setting-ignored")
	require.Len(t, findings, 1)
	assert.Equal(t, "super.users=User:admin,User:ops", findings[0].Excerpt)
	assert.NotEmpty(t, findings[0].Fixes[0].Edits)
}

func TestStrimziFieldsOutsideConfigAreListed(t *testing.T) {
	const resource = `apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: events}
spec:
  kafka:
    version: 3.9.0
    replicas: 3
    jvmOptions: {-Xms: 4g, -Xmx: 64m}
    config: {min.insync.replicas: 2}
    storage: {type: ephemeral}
`
	assert.Equal(t, []string{
		"kafka.yaml:1 events fragment", "kafka.yaml:8 events spec.kafka.jvmOptions unsupported",
		"kafka.yaml:10 events spec.kafka.storage unsupported",
	}, formatSkipped(runCheck(t, core.File{Name: "kafka.yaml", Text: resource})))
}
