package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestErrorsOmitCredentialsInArguments(t *testing.T) {
	for _, value := range []string{"SASL_SSL://u:FAKEpw@mq:9092", "s3a://AK:FAKEkey%2Fx@b/x",
		"s3a://AK:FAKE" + strings.Repeat("k", 90) + "%@b/x"} {
		for _, arguments := range [][]string{
			{"plan", "--rate", value}, {"plan", "--size=" + value}, {"plan", "--set", value}, {"plan", "--set", value + "=1"},
			{"plan", "--set", "kafka.bootstrapServers=" + value}, {"plan", "--kafka", value}, {"plan", "--kafka=" + value},
			{"plan", "--workload", value}, {"check", "--format", value}, {"simulate", "--stall", value},
			{"diagnose", "--interval", value}, {"explain", value}, {value},
		} {
			status, output := sluice("", arguments...)
			assert.Equal(t, 2, status, arguments)
			assert.NotContains(t, output, "FAKE", arguments)
		}
	}
}
