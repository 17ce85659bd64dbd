apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: c}
spec:
  kafka:
    version: 3.9.0
    replicas: 3
    jvmOptions: {-Xmx: 2g}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaUser
metadata: {name: alice}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaNodePool
metadata: {name: pool}
spec: {replicas: 3}
---
kind: ConfigMap
metadata: {name: cm}
data:
  producer.properties: |
    bootstrap.servers=a:9092
    # linger.ms=5
    schema.registry.url=http://x
  other: |
    foo=1
