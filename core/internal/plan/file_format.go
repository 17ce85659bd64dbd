package plan

import (
	"cmp"

	"github.com/sluice/sluice/core/workload"
)

// sequenceWriterCopies is the copies of an event in one SequenceFile writer: HDFSTextSerializer's Text, and the writer's record
// buffer, which grows by doubling.
const sequenceWriterCopies = 3

// getFileFormat returns the stated format, or else the running one, or else one that preserves every event. Events that were read
// from log files are single lines.
func (d *design) getFileFormat() workload.FileFormat {
	lossless := workload.SequenceFormat
	if d.ships {
		lossless = workload.TextFormat
	}
	return cmp.Or(d.Flume.FileFormat, d.previous.FileFormat, lossless)
}

func (d *design) writeFileFormat(sink part, hasComment bool) {
	if d.getFileFormat() == workload.TextFormat {
		if hasComment {
			sink.comment("Each event becomes a line of text. Binary or multi-line events need flume.fileFormat: sequence.")
		}
		sink.put("hdfs.fileType", "DataStream")
		return
	}
	if hasComment {
		sink.comment("A SequenceFile preserves binary and multi-line events. Read it with hdfs dfs -text. " +
			"If every event is one line, flume.fileFormat: text writes plain text.")
	}
	sink.put("hdfs.fileType", "SequenceFile")
	sink.put("hdfs.writeFormat", "Text")
}
