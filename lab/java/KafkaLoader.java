import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import javax.security.auth.login.AppConfigurationEntry;

/**
 * Loads configs as Kafka does. Each input line is a component, a tab, and a properties file with
 * its line ends written as \037. Each output line is "accepted", or "refused", a tab and why.
 * Reflection lets it compile against every release.
 */
public class KafkaLoader {
    private static final String SERIALIZATION = "org.apache.kafka.common.serialization.ByteArray";
    private static final String JWKS_URL = "sasl.oauthbearer.jwks.endpoint.url";
    private static final String OAUTH_HANDLER = "oauthbearer.sasl.server.callback.handler.class";
    private static final String LOGIN =
        "KafkaClient { org.apache.kafka.common.security.plain.PlainLoginModule required username=app password=x serviceName=kafka; };";

    public static void main(String[] args) throws Exception {
        // A client without sasl.jaas.config may get its login from the JVM, which sluice cannot see.
        Path jaas = Files.createTempFile("kafka", ".jaas");
        jaas.toFile().deleteOnExit();
        Files.write(jaas, LOGIN.getBytes("UTF-8"));
        System.setProperty("java.security.auth.login.config", jaas.toString());
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = in.readLine()) != null; ) {
            String[] cells = line.split("\t", 2);
            Properties props = new Properties();
            props.load(new StringReader(cells[1].replace('\037', '\n')));
            try {
                load(cells[0], props);
                System.out.println("accepted");
            } catch (InvocationTargetException refusal) {
                Throwable cause = refusal;
                while (cause.getCause() != null) {
                    cause = cause.getCause();
                }
                System.out.println("refused\t" + cause.toString().replaceAll("\\s+", " "));
            }
        }
        System.exit(0); // Clients that failed half-way leave threads behind.
    }

    private static void load(String component, Properties props) throws Exception {
        switch (component) {
            case "broker":
                broker(props);
                break;
            case "topic":
                topic(props);
                break;
            case "producer":
                client("producer.KafkaProducer", "serializer", "Serializer", props);
                break;
            case "consumer":
                client("consumer.KafkaConsumer", "deserializer", "Deserializer", props);
                break;
            case "scala-producer":
                Class.forName("kafka.producer.ProducerConfig").getConstructor(Properties.class).newInstance(props);
                break;
            case "scala-consumer":
                Class.forName("kafka.consumer.ConsumerConfig").getConstructor(Properties.class).newInstance(props);
                break;
            default:
                throw new IllegalArgumentException(component);
        }
    }

    /** Programs usually pass serializers in code, so they are supplied where the file has none. */
    private static void client(String name, String key, String suffix, Properties props) throws Exception {
        props.putIfAbsent("key." + key, SERIALIZATION + suffix);
        props.putIfAbsent("value." + key, SERIALIZATION + suffix);
        Object client = Class.forName("org.apache.kafka.clients." + name).getConstructor(Properties.class).newInstance(props);
        Thread closer = new Thread(() -> {
            try {
                ((AutoCloseable) client).close();
            } catch (Exception ignored) {
                // The verdict is on the constructor.
            }
        });
        closer.start();
        closer.join(200);
    }

    /** After parsing, a broker checks the defaults that it will give to topics, as LogManager does. */
    private static void broker(Properties props) throws Exception {
        if (props.containsKey(JWKS_URL)) {
            props.setProperty(JWKS_URL, createKeySetFile());
        }
        Class<?> type = Class.forName("kafka.server.KafkaConfig");
        Method fromProps = find(type, "fromProps", 1);
        Object config = fromProps != null ? fromProps.invoke(null, props) : type.getConstructor(Properties.class).newInstance(props);
        configureOAuthHandlers(config, props);
        Method validate = find(logConfig(), "validateValues", 1);
        Method extract = find(type, "extractLogConfigMap", 0);
        if (validate == null || "controller".equals(props.getProperty("process.roles"))) {
            return;
        }
        if (extract != null) {
            validate.invoke(null, extract.invoke(config));
            return;
        }
        for (String owner : new String[] {"kafka.log.LogConfig$", "kafka.server.KafkaServer$"}) {
            Class<?> companion = Class.forName(owner);
            for (String name : new String[] {"extractLogConfigMap", "copyKafkaConfigToLog"}) {
                if ((extract = find(companion, name, 1)) != null) {
                    validate.invoke(null, extract.invoke(companion.getField("MODULE$").get(null), config));
                }
            }
        }
    }

    /** Returns the URL of an empty key set, which replaces the config's own so that no endpoint is contacted. */
    private static String createKeySetFile() throws Exception {
        Path file = Files.createTempFile("jwks", ".json");
        file.toFile().deleteOnExit();
        Files.write(file, "{\"keys\":[]}".getBytes("UTF-8"));
        String url = file.toUri().toString();
        System.setProperty("org.apache.kafka.sasl.oauthbearer.allowed.urls", url);
        return url;
    }

    /** Configures each listener's OAuth callback handler, as SaslChannelBuilder does when the listener starts. */
    private static void configureOAuthHandlers(Object config, Properties props) throws Exception {
        for (String key : props.stringPropertyNames()) {
            if (!key.endsWith(OAUTH_HANDLER) || !props.containsKey(JWKS_URL)) {
                continue;
            }
            String prefix = key.substring(0, key.length() - OAUTH_HANDLER.length());
            Object values = find(config.getClass(), "valuesWithPrefixOverride", 1).invoke(config, prefix);
            AppConfigurationEntry login = new AppConfigurationEntry(
                "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule",
                AppConfigurationEntry.LoginModuleControlFlag.REQUIRED, Collections.<String, Object>emptyMap());
            Class<?> handler = Class.forName(props.getProperty(key));
            find(handler, "configure", 3)
                .invoke(handler.getConstructor().newInstance(), values, "OAUTHBEARER", Collections.singletonList(login));
        }
    }

    /** Validates as a controller with tiered storage turned on does. */
    private static void topic(Properties props) throws Exception {
        Map<String, Object> brokerDefaults = Collections.singletonMap("min.insync.replicas", "1");
        Method validate;
        if ((validate = find(logConfig(), "validate", 5)) != null) {
            validate.invoke(null, new HashMap<>(), props, brokerDefaults, true, false);
        } else if ((validate = find(logConfig(), "validate", 4)) != null) {
            validate.invoke(null, new HashMap<>(), props, brokerDefaults, true);
        } else if ((validate = find(logConfig(), "validate", 3)) != null) {
            validate.invoke(null, props, brokerDefaults, true);
        } else {
            find(logConfig(), "validate", 1).invoke(null, props);
        }
    }

    private static Class<?> logConfig() throws ClassNotFoundException {
        try {
            return Class.forName("org.apache.kafka.storage.internals.log.LogConfig");
        } catch (ClassNotFoundException before35) {
            return Class.forName("kafka.log.LogConfig");
        }
    }

    private static Method find(Class<?> type, String name, int parameters) {
        for (Method method : type.getMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == parameters) {
                return method;
            }
        }
        return null;
    }
}
