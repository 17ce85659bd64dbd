package assemble

import (
	"fmt"

	"github.com/sluice/sluice/core/internal/limits"
	"github.com/sluice/sluice/core/report"
)

func skipUnrecognised(file File) report.Skipped {
	return report.Skipped{
		File: file.Name, Reason: report.SkipUnrecognised, PreventsPass: !file.Discovered,
		Message: fmt.Sprintf("%s is not a Kafka or Flume file that sluice recognises.", file.Name),
	}
}

func skipWithoutSettings(file File) report.Skipped {
	return report.Skipped{
		File: file.Name, Reason: report.SkipNoSettings, PreventsPass: true,
		Message: fmt.Sprintf("%s has the role %s, but contains no setting of that role.", file.Name, file.Role),
	}
}

// skipOverLimit prevents a pass even for a discovered file, since the readers apply limits only to text that mentions Kafka or Flume.
func skipOverLimit(file File, err *limits.Error) report.Skipped {
	return report.Skipped{File: file.Name, Reason: report.SkipLimitExceeded, PreventsPass: true, Message: fmt.Sprintf("%v.", err)}
}

func skipExcluded(file File) report.Skipped {
	return report.Skipped{File: file.Name, Reason: report.SkipExcluded, Message: fmt.Sprintf("%s matches exclude in sluice.yaml.", file.Name)}
}
