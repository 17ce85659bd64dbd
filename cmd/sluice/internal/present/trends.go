package present

import "github.com/sluice/sluice/core/report"

// printTrends writes the trend of each group's lag, with its partitions, and of each channel's size.
func (p *Printer) printTrends(trends []report.BacklogTrend) {
	if len(trends) == 0 {
		return
	}
	p.Line(Bold, "Backlog trends:")
	for _, trend := range trends {
		p.Line(Plain, "  %s: %s", trend.Part, trend.Total.Summary)
		for _, partition := range trend.Partitions {
			p.Line(Plain, "    partition %d: %s", partition.Partition, partition.Summary)
		}
	}
	p.Blank()
}
