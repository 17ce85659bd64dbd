// Package flume holds the rules about Flume agents. What Flume itself refuses is found by the
// pipeline model, as faults; the rules here explain those, and add what passes and still hurts.
package flume

import "github.com/sluice/sluice/core/internal/rule"

// Rules lists the rules in the order in which they run: causes before their consequences. A rule that
// traces an error to a misspelt line runs before those that would only warn of that line.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		commaInList, missingType, unknownType, balancingSelector, missingChannel, unknownChannel, selectorChannel, groupSize,
		missingKey, conflictingKeys, invalidValue, unusableValue, transactionExceedsCapacity, batchExceedsTransaction,
		severalPrincipals, sharedDirectory, sharedPort, unknownHostEscape, missingTimestamp, hopMismatch,
		kafkaSerializer, topicEscape, brokerVersion,

		separateProject, unlistedComponent, strayKey, unknownKey, ignoredValue, overriddenKey,
		looseChannel, unknownGroupSink, failoverPriority, unroutedEvents, sinksSplitEvents, discardingSink,
		keepAliveZero, byteCapacityBelowBatch, hopBatchExceedsTransaction, sharedSourceState,
		missingHeader, mistakenEscape, smallFiles, fileStaysOpen, sharedFileName,
		taildirPattern, lineLimit, extractorGroups, execNeedsShell, httpSinkResends,
		topicHeaderLoop, kafkaChannelTopic, groupSplitsData, groupsDuplicateData,

		deprecatedKey, keystoreFromJVM, unexpandedVariable, groupSharesThread, replicationDuplicates, sequenceFile, countRollsFirst, suffixHidesCodec,
		taildirRereads, execLosesEvents, kafkaChannelFormat, kafkaSinkAcks, newGroupSkipsBacklog,
	}
}
