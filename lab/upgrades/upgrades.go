// Package upgrades runs the configs that sluice rewrites on the real releases that they are for.
package upgrades

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/lab/rig"
	"github.com/sluice/sluice/lab/servers"
)

type trial struct {
	name     string
	from, to release.Versions
	// files is a txtar archive of the configs as they run today.
	files  string
	inputs map[string]string
	prove  func(outcome) error
}

// outcome is an upgrade's result, with every file before the first stage and at the last by name.
type outcome struct {
	*core.UpgradeResult
	trial
	before, after map[string]string
}

// Run proves the named upgrades, or all, and records each for the tests to replay.
func Run(names []string) error {
	var errs []error
	for _, t := range []trial{zeroSeven(), scalaToJava(), flumeToLatest(), zooKeeperToKRaft(), newSecuredMigrationTrial()} {
		if len(names) > 0 && !slices.Contains(names, t.name) {
			continue
		}
		err := t.run()
		rig.StopAll()
		if log.Printf("%s: works=%t", t.name, err == nil); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", t.name, err))
		}
	}
	return errors.Join(errs...)
}

func (t trial) upgrade() (o outcome, err error) {
	o = outcome{trial: t, before: map[string]string{}, after: map[string]string{}}
	request := core.UpgradeRequest{Versions: t.from, To: t.to, Inputs: t.inputs}
	for _, f := range txtar.Parse([]byte(t.files)).Files {
		request.Files = append(request.Files, core.File{Name: f.Name, Text: string(f.Data)})
		o.before[f.Name], o.after[f.Name] = string(f.Data), string(f.Data)
	}
	if o.UpgradeResult, err = core.Upgrade(request); err != nil {
		return o, err
	}
	for _, stage := range o.Stages {
		for _, f := range stage.Files {
			o.after[f.Name] = f.Text
		}
	}
	return o, nil
}

func (t trial) run() error {
	o, err := t.upgrade()
	if err == nil {
		err = t.prove(o)
	}
	if err != nil {
		return err
	}
	record := "Recorded by the lab's upgrades job. The stages under upgraded/ ran on their releases.\n"
	for _, product := range release.Products() {
		if v := t.from.Of(product); !v.IsZero() {
			record += fmt.Sprintf("%s: %s\n", product, v)
		}
		if v := t.to.Of(product); !v.IsZero() {
			record += fmt.Sprintf("to-%s: %s\n", product, v)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.inputs)) {
		record += fmt.Sprintf("input-%s: %s\n", name, t.inputs[name])
	}
	record += t.files
	for i, stage := range o.Stages {
		directory := fmt.Sprintf("upgraded/%02d-%s", i+1, stage.ID)
		record += fmt.Sprintf("-- %s/procedure --\n%s\n", directory, strings.Join(slices.Concat(stage.Commands, stage.Restarts), "\n"))
		for _, f := range stage.Files {
			if slices.Contains(stage.Changed, f.Name) {
				record += fmt.Sprintf("-- %s/%s --\n%s", directory, f.Name, f.Text)
			}
		}
	}
	return rig.Record("core/testdata/upgrades/"+t.name+".txtar", []byte(record))
}

// site stands in for the user's machines: it gives configs this run's folders and addresses.
type site struct{ *strings.Replacer }

// newSite starts the ZooKeeper of a Kafka release.
func newSite(kafka string) (site, error) {
	dir, err := rig.Scratch("upgrade")
	if err != nil {
		return site{}, err
	}
	zooKeeper, err := servers.StartZooKeeper(kafka)
	if err != nil {
		return site{}, err
	}
	return site{strings.NewReplacer("/srv/", dir+"/", "zk1.example.net:2181", zooKeeper.Address, "mq1.example.net", "127.0.0.1")}, nil
}

func (s site) start(version, config string) (*servers.Broker, error) {
	settings, err := servers.ParseSettings(s.Replace(config))
	if err != nil {
		return nil, err
	}
	brokers, err := servers.StartCluster(version, settings)
	return brokers[0], err
}

func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func kafka(version string) release.Versions {
	return release.Versions{Kafka: release.MustParse(version)}
}
