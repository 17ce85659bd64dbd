services:
  zk:
    image: confluentinc/cp-zookeeper:7.4.0
    hostname: zookeeper
  kafka:
    image: registry.example:5000/confluentinc/cp-kafka:7.4.0@sha256:0123456789abcdef
    depends_on: [zk]
    volumes:
      - ./secrets:/etc/kafka/secrets:ro
      - ./data:/var/lib/kafka/data
    environment:
      KAFKA_BROKER_ID: 1
      KAFKA_ZOOKEEPER_CONNECT: zookeeper:2181
      KAFKA_ADVERTISED_LISTENERS: SSL://kafka:9092
      KAFKA_SECURITY_INTER_BROKER_PROTOCOL: SSL
      KAFKA_SSL_CLIENT_AUTH: required
      KAFKA_SSL_KEYSTORE_FILENAME: kafka.keystore.jks
      KAFKA_SSL_KEYSTORE_CREDENTIALS: keystore_credentials
      KAFKA_SSL_KEY_CREDENTIALS: key_credentials
      KAFKA_SSL_TRUSTSTORE_FILENAME: kafka.truststore.jks
      KAFKA_SSL_TRUSTSTORE_CREDENTIALS: truststore_credentials
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
  monitor:
    image: example/monitor
    environment:
      ZK_HOSTS: zookeeper:2181
