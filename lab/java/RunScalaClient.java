import java.io.FileInputStream;
import java.util.Collections;
import java.util.Properties;
import kafka.consumer.Consumer;
import kafka.consumer.ConsumerConfig;
import kafka.consumer.ConsumerIterator;
import kafka.javaapi.consumer.ConsumerConnector;
import kafka.javaapi.producer.Producer;
import kafka.producer.KeyedMessage;
import kafka.producer.ProducerConfig;

/** RunClient for the Scala clients. Its consumer logs an error and tries again, as most did. */
public class RunScalaClient {
    public static void main(String[] args) throws Exception {
        Properties config = new Properties();
        config.load(new FileInputStream(args[1]));
        String topic = args[2];
        int count = Integer.parseInt(args[3]);
        if (args[0].equals("produce")) {
            Producer<String, String> producer = new Producer<>(new ProducerConfig(config));
            String value = new String(new char[Integer.parseInt(args[4])]).replace('\0', 'x');
            for (int i = 0; i < count; i++) {
                producer.send(new KeyedMessage<String, String>(topic, value));
            }
            producer.close();
        } else {
            consume(config, topic, count);
        }
        System.out.println("all done");
        System.exit(0);
    }

    private static void consume(Properties config, String topic, int count) throws InterruptedException {
        ConsumerConnector connector = Consumer.createJavaConsumerConnector(new ConsumerConfig(config));
        ConsumerIterator<byte[], byte[]> messages = connector
                .createMessageStreams(Collections.singletonMap(topic, 1)).get(topic).get(0).iterator();
        while (count > 0) {
            try {
                messages.next();
                count--;
            } catch (RuntimeException e) {
                org.apache.log4j.Logger.getLogger("Reader").error("Could not read the next message", e);
                Thread.sleep(50);
            }
        }
        connector.commitOffsets();
        connector.shutdown();
    }
}
