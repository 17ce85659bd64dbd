package assemble_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core/internal/assemble"
)

func TestGlobsGatherFilesAcrossFolders(t *testing.T) {
	groups, err := assemble.Groups(assemble.Input{Files: []assemble.File{
		{Name: "prod/sluice.yaml", Content: "files: [agents, '../shared/*.properties', '../apps/**/{producer,consumer}.*']\nexclude: [agents/old]\n"},
		{Name: "prod/agents/a.conf"}, {Name: "prod/agents/old/b.conf"}, {Name: "prod/notes.conf"},
		{Name: "shared/server.properties"}, {Name: "shared/deeper/server.properties"}, {Name: "apps/shop/producer.yaml"},
	}})
	require.NoError(t, err)
	names := map[string][]string{}
	for _, group := range groups {
		for _, file := range group.Files {
			names[group.Name] = append(names[group.Name], file.Name)
		}
	}
	assert.Equal(t, map[string][]string{
		"prod/sluice.yaml": {"prod/sluice.yaml", "prod/agents/a.conf", "shared/server.properties", "apps/shop/producer.yaml"},
		"prod":             {"prod/notes.conf"},
		"shared/deeper":    {"shared/deeper/server.properties"},
	}, names)
}

func TestValuesChangeOneStreamOfAProject(t *testing.T) {
	pipelines, _, err := assemble.Load(assemble.Input{
		Files:  []assemble.File{{Name: "sluice.yaml", Content: "streams:\n- {topic: a, peakEventsPerSecond: 1}\n- {topic: b, peakEventsPerSecond: 2}\n"}},
		Values: map[string]string{"streams[1].peakEventsPerSecond": "900"},
	})
	require.NoError(t, err)
	assert.Subset(t, pipelines[0].Workload.Values(), map[string]string{
		"streams[0].peakEventsPerSecond": "1", "streams[1].topic": "b", "streams[1].peakEventsPerSecond": "900",
	})
}
