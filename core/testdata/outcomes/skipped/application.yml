spring:
  kafka:
    bootstrap-servers: [a:9092, b:9092]
    listener: {ack-mode: manual, concurrency: 3}
    consumer:
      group-id: g
      properties:
        spring.json.trusted.packages: "*"
