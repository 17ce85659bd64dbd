// Package kafka holds the rules about brokers, topics and clients, alone and together.
package kafka

import (
	"slices"

	"github.com/sluice/sluice/core/internal/rule"
)

// Rules lists the rules in the order in which they run: causes before their consequences.
func Rules() []*rule.Rule {
	values := []*rule.Rule{wrongType(), outOfRange(), invalidValue(), malformedValue(), wrongClass(), malformedJAAS(), misreadNumber()}
	required := []*rule.Rule{zookeeperRemoved(), missingKey()}
	broker := []*rule.Rule{
		invalidBrokerID(), modeConflict(), roleAgainstQuorum(), duplicateListener(), listenerWithoutProtocol(), controllerListener(),
		advertisedNotListening(), interBrokerListener(), wildcardAdvertised(), replicaFetchBelowMessage(), unusableLogDirs(), tieredStorageConflict(),
	}
	client := []*rule.Rule{
		groupProtocolConflict(), limitsOutOfOrder(), idempotenceConflict(), deliveryTimeoutTooShort(), batchExceedsBuffer(), invalidAcks(),
		heartbeatTooSlow(), autoCommitWithoutGroup(), saslIncomplete(), storeIncomplete(), newOAuthClaimRule(),
	}
	together := []*rule.Rule{
		clientBrokerVersions(), featureNeedsNewerBroker(), timeoutOutsideBrokerBounds(), securityMismatch(), recordTooLarge(), wrongPort(),
		brokersCollide(), brokersDisagree(), replicationExceedsBrokers(), loopbackAdvertised(),
	}
	gaps := []*rule.Rule{producerOutrunsBroker(), hardLimitBelowTopicLimit(), batchAboveBrokerLimit(), producerLimitNotRaised(), slowFollowerFetch()}
	harmful := []*rule.Rule{
		shadowedKey(), securityIgnored(), fetchOutlastsRequest(), minISRAboveReplication(), noSpareReplica(), dataInTmp(), segmentSizeOverflow(), cleanerOff(),
		listenerWithoutKey(), repeatedChroot(), voterPortMismatch(), singleReplica(), controllerDecidesMinISR(), readerLacksCodec(),
	}
	advice := []*rule.Rule{
		weakAcks(), idempotenceSilentlyOff(), retriesReorder(), uncleanElection(), partitionerMismatch(), evenQuorum(),
		retentionSurprise(), flushEveryRecord(), weakTransport(), receiveLimitPinned(), deprecatedKey(),
	}
	return slices.Concat(values, required, strayKeyRules(), broker, client, together, gaps, harmful, advice)
}
