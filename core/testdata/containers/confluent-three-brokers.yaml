name: shop

x-kafka: &kafka
  image: confluentinc/cp-kafka:6.2.1
  restart: unless-stopped
  networks: [backend]
  depends_on:
    - zookeeper

x-kafka-env: &kafka-env
  KAFKA_ZOOKEEPER_CONNECT: zookeeper:2181
  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,EXTERNAL:PLAINTEXT
  KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
  KAFKA_DEFAULT_REPLICATION_FACTOR: 3
  KAFKA_MIN_INSYNC_REPLICAS: 2

services:
  zookeeper:
    image: confluentinc/cp-zookeeper:6.2.1
    networks: [backend]
    environment:
      ZOOKEEPER_CLIENT_PORT: 2181
    volumes:
      - zookeeper:/var/lib/zookeeper/data

  kafka1:
    <<: *kafka
    environment:
      <<: *kafka-env
      KAFKA_BROKER_ID: 1
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka1:29092,EXTERNAL://localhost:9091
    volumes:
      - kafka1:/var/lib/kafka/data

  kafka2:
    <<: *kafka
    environment:
      <<: *kafka-env
      KAFKA_BROKER_ID: 2
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka2:29092,EXTERNAL://localhost:9092
    volumes:
      - kafka2:/var/lib/kafka/data

  kafka3:
    <<: *kafka
    environment:
      <<: *kafka-env
      KAFKA_BROKER_ID: 3
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka3:29092,EXTERNAL://localhost:9094
    volumes:
      - type: volume
        source: kafka3
        target: /var/lib/kafka/data

  app:
    image: example/app
    depends_on:
      zookeeper:
        condition: service_started
      kafka1:
        condition: service_started

networks:
  backend:

volumes:
  zookeeper:
  kafka1:
  kafka2:
  kafka3:
