import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.io.*;

/**
 * Reads the numbered events of every text file and SequenceFile under an HDFS directory, open files too,
 * and prints the count of distinct numbers, the count of duplicates, and the bytes of the longest event.
 */
public class HdfsAudit {
    private static final BitSet seen = new BitSet();
    private static long eventCount, longest;

    public static void main(String[] args) throws Exception {
        Path root = new Path(args[0]);
        FileSystem fs = root.getFileSystem(new Configuration());
        for (RemoteIterator<LocatedFileStatus> files = fs.listFiles(root, true); files.hasNext(); ) {
            try (FSDataInputStream in = fs.open(files.next().getPath())) {
                boolean isSequenceFile = in.read() == 'S'; // A text file starts with a digit.
                in.seek(0);
                if (isSequenceFile) readSequenceFile(in);
                else readLines(in);
            }
        }
        System.out.println(seen.cardinality() + " " + (eventCount - seen.cardinality()) + " " + longest);
    }

    private static void readSequenceFile(FSDataInputStream in) throws IOException {
        // The NameNode's length of an open file lags, so the reader gets the stream and no length.
        try (SequenceFile.Reader reader = new SequenceFile.Reader(new Configuration(), SequenceFile.Reader.stream(in))) {
            Text body = new Text();
            for (LongWritable timestamp = new LongWritable(); reader.next(timestamp, body); ) {
                String prefix = new String(body.getBytes(), 0, Math.min(body.getLength(), 12), StandardCharsets.US_ASCII);
                recordEvent(Integer.parseInt(prefix.split(" ")[0]), body.getLength());
            }
        } catch (EOFException endOfFile) {
            // Without a length, this is how every file ends.
        }
    }

    private static void readLines(InputStream in) throws IOException {
        byte[] buffer = new byte[1 << 16];
        int number = 0, length = 0;
        boolean inNumber = true;
        for (int count; (count = in.read(buffer)) > 0; ) {
            for (int i = 0; i < count; i++) {
                if (buffer[i] == '\n') {
                    recordEvent(number, length);
                    number = length = 0;
                    inNumber = true;
                    continue;
                }
                length++;
                inNumber &= buffer[i] != ' ';
                if (inNumber) number = number * 10 + buffer[i] - '0';
            }
        }
    }

    private static void recordEvent(int number, int length) {
        seen.set(number);
        eventCount++;
        longest = Math.max(longest, length);
    }
}
