x-common: &common
  KAFKA_ZOOKEEPER_CONNECT: zk:2181
  KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
services:
  zk:
    image: confluentinc/cp-zookeeper:7.5.0
    environment:
      ZOOKEEPER_CLIENT_PORT: 2181
  kafka:
    image: confluentinc/cp-kafka:7.5.0
    environment:
      <<: *common
      KAFKA_BROKER_ID: 1
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://${HOST}:9092
      KAFKA_HEAP_OPTS: -Xmx1g
      KAFKA_JMX_PORT: 9101
      KAFKA_SSL_KEY_PASSWORD: ${PASSWORD}
      KAFKA_CONFLUENT_LICENSE_TOPIC_REPLICATION_FACTOR: 1
  kafka2:
    image: apache/kafka:3.9.0
    env_file: k.env
  agent:
    image: probablyfine/flume
  app:
    image: acme/app
    environment:
      - KAFKA_BOOTSTRAP_SERVERS=kafka:9092
