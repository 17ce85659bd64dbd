import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.IntegerDeserializer;
import org.apache.kafka.common.serialization.IntegerSerializer;

/**
 * Sends numbered records with acks=all for as long as it runs, as a user whom only ACLs authorize.
 * Arguments: BOOTSTRAP_SERVERS ADMIN_CONFIG. It answers each line on standard input with "response N JSON":
 * "wait" returns once all replicas are in sync and further records are acknowledged, and "measure" then also
 * reads the topic back and tries unauthorized requests.
 */
public class UpgradeWorkload {
    private static final String TOPIC = "orders";
    private static final int PARTITION_COUNT = 6;
    private static final int REPLICA_COUNT = 3;

    private final Properties baseConfig = new Properties();
    private final String servers;
    private final BitSet acknowledged = new BitSet();
    private final AtomicInteger failedCount = new AtomicInteger();
    private final Admin admin;
    private int reportedCount;

    private UpgradeWorkload(String servers, String adminConfig) throws Exception {
        this.servers = servers;
        baseConfig.load(new FileInputStream(adminConfig));
        admin = Admin.create(buildConfig(servers, "admin", "admin-secret"));
    }

    public static void main(String[] args) {
        try {
            new UpgradeWorkload(args[0], args[1]).serveCommands();
        } catch (Exception e) {
            e.printStackTrace();
        }
        System.exit(1);
    }

    private void serveCommands() throws Exception {
        createTopic();
        new Thread(this::produceRecords).start();
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        int responseCount = 0;
        for (String command; (command = commands.readLine()) != null; ) {
            waitUntilHealthy();
            String response = command.equals("measure") ? measureStage() : "{}";
            System.out.println("response " + ++responseCount + " " + response);
        }
    }

    private Properties buildConfig(String bootstrapServers, String user, String password) {
        Properties config = new Properties();
        config.putAll(baseConfig);
        config.put("bootstrap.servers", bootstrapServers);
        config.put("sasl.jaas.config", String.format(
                "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"%s\" password=\"%s\";", user, password));
        return config;
    }

    private void createTopic() throws Exception {
        while (admin.describeCluster().nodes().get().size() < REPLICA_COUNT) {
            Thread.sleep(500);
        }
        admin.createTopics(Collections.singleton(new NewTopic(TOPIC, PARTITION_COUNT, (short) REPLICA_COUNT))).all().get();
        List<AclBinding> acls = new ArrayList<>();
        for (AclOperation operation : Arrays.asList(AclOperation.READ, AclOperation.WRITE)) {
            acls.add(new AclBinding(new ResourcePattern(ResourceType.TOPIC, TOPIC, PatternType.LITERAL),
                    new AccessControlEntry("User:application", "*", operation, AclPermissionType.ALLOW)));
        }
        admin.createAcls(acls).all().get();
        Thread.sleep(5000); // The other brokers learn of the ACLs asynchronously.
    }

    private static KafkaProducer<Integer, Integer> newProducer(Properties config) {
        config.put("acks", "all");
        config.put("delivery.timeout.ms", "300000");
        config.put("linger.ms", "200");
        return new KafkaProducer<>(config, new IntegerSerializer(), new IntegerSerializer());
    }

    private static KafkaConsumer<Integer, Integer> newConsumer(Properties config) {
        return new KafkaConsumer<>(config, new IntegerDeserializer(), new IntegerDeserializer());
    }

    private void produceRecords() {
        try (KafkaProducer<Integer, Integer> producer = newProducer(buildConfig(servers, "application", "application-secret"))) {
            for (int next = 0; ; next++) {
                int number = next;
                producer.send(new ProducerRecord<>(TOPIC, number % PARTITION_COUNT, null, number), (metadata, error) -> {
                    if (error != null) {
                        failedCount.incrementAndGet();
                        System.err.println("record " + number + " failed: " + error);
                        return;
                    }
                    synchronized (acknowledged) {
                        acknowledged.set(number);
                    }
                });
                Thread.sleep(10);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private BitSet copyAcknowledged() {
        synchronized (acknowledged) {
            return (BitSet) acknowledged.clone();
        }
    }

    private void waitUntilHealthy() throws Exception {
        // A broker's metadata can be stale, so one complete answer is not enough.
        for (int healthyCount = 0; healthyCount < 3; Thread.sleep(500)) {
            healthyCount = callWithRetry(() -> admin.describeTopics(Collections.singleton(TOPIC)).all().get().get(TOPIC))
                    .partitions().stream().allMatch(partition -> partition.isr().size() == REPLICA_COUNT) ? healthyCount + 1 : 0;
        }
        int expectedCount = copyAcknowledged().cardinality() + 100;
        while (copyAcknowledged().cardinality() < expectedCount) {
            Thread.sleep(200);
        }
    }

    private static <T> T callWithRetry(Callable<T> request) throws Exception {
        while (true) {
            try {
                return request.call();
            } catch (ExecutionException | RetriableException e) {
                if (!(unwrapError(e) instanceof RetriableException)) {
                    throw e;
                }
                Thread.sleep(500);
            }
        }
    }

    private static Throwable unwrapError(Exception error) {
        return error instanceof ExecutionException ? error.getCause() : error;
    }

    private String measureStage() throws Exception {
        BitSet lost = copyAcknowledged();
        int acknowledgedCount = lost.cardinality() - reportedCount;
        reportedCount += acknowledgedCount;
        BitSet consumed = new BitSet();
        int duplicateCount = consumeTopic(consumed);
        lost.andNot(consumed);
        List<Boolean> denials = new ArrayList<>();
        for (String server : servers.split(",")) {
            denials.addAll(tryUnauthorizedRequests(server));
        }
        return String.format("{\"acknowledgedCount\":%d,\"failedCount\":%d,\"lostCount\":%d,\"duplicateCount\":%d,"
                + "\"deniedCount\":%d,\"attemptCount\":%d}", acknowledgedCount, failedCount.getAndSet(0), lost.cardinality(),
                duplicateCount, Collections.frequency(denials, true), denials.size());
    }

    /** Sets the number of every record in consumed, and returns the count of duplicates. */
    private int consumeTopic(BitSet consumed) {
        int duplicateCount = 0;
        try (KafkaConsumer<Integer, Integer> consumer = newConsumer(buildConfig(servers, "application", "application-secret"))) {
            List<TopicPartition> partitions = new ArrayList<>();
            for (int partition = 0; partition < PARTITION_COUNT; partition++) {
                partitions.add(new TopicPartition(TOPIC, partition));
            }
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> endOffsets = consumer.endOffsets(partitions);
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < endOffsets.get(partition))) {
                for (ConsumerRecord<Integer, Integer> record : consumer.poll(Duration.ofSeconds(1))) {
                    duplicateCount += consumed.get(record.value()) ? 1 : 0;
                    consumed.set(record.value());
                }
            }
        }
        return duplicateCount;
    }

    /** Returns for each request whether it was denied. A broker forwards the topic creation to the controller. */
    private List<Boolean> tryUnauthorizedRequests(String server) throws Exception {
        try (KafkaProducer<Integer, Integer> producer = newProducer(buildConfig(server, "unauthorized", "unauthorized-secret"));
                KafkaConsumer<Integer, Integer> consumer = newConsumer(buildConfig(server, "unauthorized", "unauthorized-secret"));
                Admin unauthorized = Admin.create(buildConfig(server, "unauthorized", "unauthorized-secret"));
                Admin unauthenticated = Admin.create(buildConfig(server, "admin", "wrong-password"))) {
            NewTopic topic = new NewTopic("forbidden", 1, (short) 1);
            return Arrays.asList(
                    isDenied(AuthorizationException.class, () -> producer.send(new ProducerRecord<>(TOPIC, Integer.MAX_VALUE)).get()),
                    isDenied(AuthorizationException.class, () -> consumer.endOffsets(Collections.singleton(new TopicPartition(TOPIC, 0)))),
                    isDenied(AuthorizationException.class, () -> unauthorized.createTopics(Collections.singleton(topic)).all().get()),
                    isDenied(AuthenticationException.class, () -> unauthenticated.describeCluster().nodes().get()));
        }
    }

    private static boolean isDenied(Class<?> expectedError, Callable<?> request) throws Exception {
        try {
            callWithRetry(request);
            return false;
        } catch (Exception e) {
            if (!expectedError.isInstance(unwrapError(e))) {
                throw e;
            }
            return true;
        }
    }
}
