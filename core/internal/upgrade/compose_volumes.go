package upgrade

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
)

// storageKind says what happens to a directory when its container is recreated.
type storageKind int

const (
	// storageWritableLayer is deleted with the container.
	storageWritableLayer storageKind = iota
	// storageTmpfs is deleted when the container stops.
	storageTmpfs
	// storageAnonymousVolume survives docker compose up, but not docker compose down.
	storageAnonymousVolume
	storagePersistent
)

type mount struct {
	target string
	kind   storageKind
}

// parseMount reads an item of a service's volumes, in the short or the long syntax.
func parseMount(item *yamltree.Node) mount {
	if item.Is(yamltree.Map) {
		switch target := item.Get("target").String(); {
		case item.Get("type").String() == "tmpfs":
			return mount{target, storageTmpfs}
		case item.Get("source") == nil:
			return mount{target, storageAnonymousVolume}
		default:
			return mount{target, storagePersistent}
		}
	}
	// A source may contain ":/" itself, as C:/data and ${DATA:-/srv} do.
	if index := strings.LastIndex(item.Text, ":/"); index >= 0 {
		target, _, _ := strings.Cut(item.Text[index+1:], ":")
		return mount{target, storagePersistent}
	}
	return mount{item.Text, storageAnonymousVolume}
}

// findStorage returns the kind of the innermost mount that contains directory. A volume of the image hides a mount of its parent.
func (n *nodeContainer) findStorage(directory string) storageKind {
	var mounts []mount
	if n.DeclaresVolume {
		mounts = append(mounts, mount{n.DataDirectory, storageAnonymousVolume})
	}
	for target := range strings.SplitSeq(n.definition.Get("tmpfs").String(), ",") {
		target, _, _ = strings.Cut(target, ":")
		mounts = append(mounts, mount{target, storageTmpfs})
	}
	for _, item := range listItems(n.definition.Get("volumes")) {
		mounts = append(mounts, parseMount(item))
	}
	var innermost mount
	for _, m := range mounts {
		if containsPath(m.target, directory) && len(m.target) >= len(innermost.target) {
			innermost = m
		}
	}
	return innermost.kind
}

// hasKnownStorage is false if another file or a variable may change the service's directories or mounts.
func (n *nodeContainer) hasKnownStorage() bool {
	_, isKnown := n.listDataDirectories()
	hasVariableTarget := slices.ContainsFunc(listItems(n.definition.Get("volumes")), func(item *yamltree.Node) bool {
		return strings.Contains(parseMount(item).target, "$")
	})
	mayBeSetElsewhere := n.definition.Get("env_file") != nil && n.variables.Find(n.GetVariable("log.dirs")) == nil
	inheritsMounts := n.definition.Get("extends") != nil || n.definition.Get("volumes_from") != nil
	return isKnown && !hasVariableTarget && !mayBeSetElsewhere && !inheritsMounts
}

// listDirectoriesOn returns the node's data directories that are on a kind of storage.
func (n *nodeContainer) listDirectoriesOn(kind storageKind) []string {
	if !n.hasKnownStorage() {
		return nil
	}
	directories, _ := n.listDataDirectories()
	return slices.DeleteFunc(directories, func(directory string) bool { return n.findStorage(directory) != kind })
}

// listUnprotectedDirectories returns the data directories that are lost with the container, or with its link to an anonymous volume.
func (n *nodeContainer) listUnprotectedDirectories() []string {
	return slices.Concat(n.listDirectoriesOn(storageWritableLayer), n.listDirectoriesOn(storageAnonymousVolume))
}

// chooseVolumeName returns a name for a service's volume that the file does not define yet. index starts at 0.
func (n *nodeContainer) chooseVolumeName(service string, index int) string {
	name := service + "-data"
	if index > 0 {
		name = fmt.Sprintf("%s-%d", name, index+1)
	}
	for n.parent.Get("volumes", name) != nil {
		name += "-new"
	}
	return name
}

// planDataPersistence copies each unprotected data directory to a new volume, before any stage recreates it.
func planDataPersistence(containers []*nodeContainer) (s stage, isNeeded bool) {
	s = stage{
		kind: stagePersistData, Title: "Move the data directories to volumes, one container at a time",
		// The commands discard the old container, and a later run cannot list them again.
		NoReturn: true,
		Details: []string{
			"They are on no named volume, so a new container can start without them.",
			"Do not run docker compose up or down before these commands.",
			"Each command stops at its first failure, and leaves a copy of the data in the current directory.",
		},
		advance: func(s *clusterState) { s.persistsData = true },
	}
	for _, n := range containers {
		directories := n.listUnprotectedDirectories()
		if len(directories) == 0 {
			continue
		}
		service := shell.Quote(n.getName())
		owner := shell.Quote(cmp.Or(n.definition.Get("user").String(), n.Owner))
		commands := []string{n.formatCompose(fmt.Sprintf("stop %s %s", stopTimeout, service))}
		for i, directory := range directories {
			backup := `"$PWD"/` + shell.Quote(n.chooseVolumeName(n.getName(), i)+"-copy")
			script := fmt.Sprintf("cp -a /copy/. %[1]s && chown -R %s %[1]s", shell.Quote(directory), owner)
			commands = append(commands, "mkdir -m 700 "+backup,
				n.formatCompose(fmt.Sprintf("cp %s %s", shell.Quote(n.getName()+":"+directory+"/."), backup)),
				n.formatCompose(fmt.Sprintf(`run --rm --no-deps --user root --volume %s:/copy:ro --entrypoint sh %s -c %s`,
					backup, service, shell.Quote(script))))
		}
		s.Commands = append(s.Commands, strings.Join(append(commands, n.formatRecreation(n.getName())), " && "))
		s.Restarts = append(s.Restarts, n.config.Doc.File.Name)
	}
	return s, len(s.Commands) > 0
}

// mountDataDirectories adds the volumes of planDataPersistence to a service.
func (r *rewrite) mountDataDirectories(n *nodeContainer) {
	var added []any
	var descriptions []string
	directories := n.listUnprotectedDirectories()
	for i, directory := range directories {
		entry := n.chooseVolumeName(n.getName(), i) + ":" + directory
		added, descriptions = append(added, entry), append(descriptions, entry)
	}
	if len(added) == 0 {
		return
	}
	var edits []report.Edit
	// Compose rejects two mounts at one target, so an anonymous mount of a data directory is replaced.
	items := listItems(n.definition.Get("volumes"))
	var kept []any
	for _, item := range items {
		if m := parseMount(item); m.kind != storageAnonymousVolume || !slices.Contains(directories, path.Clean(m.target)) {
			kept = append(kept, item)
		}
	}
	if len(kept) < len(items) {
		edits = n.definition.Pair("volumes").ReplaceValue(append(kept, added...))
	} else {
		edits = n.definition.AddToList("volumes", added, "image")
	}
	r.editText(getFieldPath(n.definition, "volumes"), "", strings.Join(descriptions, ","), edits...)
}

// declareVolumes adds the new volumes of all services to the top-level volumes of n's file, in one edit.
func (r *rewrite) declareVolumes(n *nodeContainer) {
	var names []string
	for _, broker := range r.u.Brokers {
		c, other := r.u.getCluster(broker), r.u.findContainer(broker)
		if other == nil || other.parent != n.parent || c.procedure.defaultVoters == nil {
			continue
		}
		if c.state.persistsData {
			for i := range other.listUnprotectedDirectories() {
				names = append(names, other.chooseVolumeName(other.getName(), i))
			}
		}
		if broker == c.lead && c.state.controllers != 0 {
			for _, controller := range c.listNewControllers() {
				names = append(names, other.chooseVolumeName(other.getControllerService(controller), 0))
			}
		}
	}
	var volumes yamltree.Fields
	for _, name := range names {
		volumes = append(volumes, yamltree.Field{Key: name, Value: yamltree.Fields{}})
	}
	switch {
	case len(volumes) == 0:
	case n.parent.Pair("volumes") == nil:
		// The end of the file is also the end of the last service's variables, where other edits insert.
		edits := n.parent.Pair("services").AddFieldsBefore(yamltree.Fields{{Key: "volumes", Value: volumes}})
		r.editText("volumes", "", strings.Join(names, ","), edits...)
	default:
		r.editText("volumes", "", strings.Join(names, ","), n.parent.AddToMap("volumes", volumes, "")...)
	}
}

// reportComposeProblems reports the data that recreating a service's container could delete.
func (u *upgrade) reportComposeProblems(n *nodeContainer) {
	if !n.hasKnownStorage() {
		u.skipNode(n.config, "Whether the log directories of %s in %s are on volumes was not evaluated: recreation deletes any that are not.")
	}
	for _, directory := range n.listDirectoriesOn(storageTmpfs) {
		u.block(n.locateImage(), fmt.Sprintf("%s of %s is on tmpfs, so the first restart deletes it", directory, n.getName()),
			"Replicate the topics to brokers that have a volume there.")
	}
	const persistenceAdvice = "The first stage copies it to a new volume. Run that stage's commands before any other docker compose command."
	u.Rule = trap
	for _, directory := range n.listDirectoriesOn(storageWritableLayer) {
		u.Record(rule.Problem{
			At:      n.locateImage(),
			Message: fmt.Sprintf("%s of %s is on no volume, so recreating the container deletes it", directory, n.getName()),
			Details: []string{persistenceAdvice},
		})
	}
	for _, directory := range n.listDirectoriesOn(storageAnonymousVolume) {
		u.Record(rule.Problem{
			At:      n.locateImage(),
			Message: fmt.Sprintf("%s of %s is on an anonymous volume, which docker compose down detaches", directory, n.getName()),
			Details: []string{persistenceAdvice},
		})
	}
}
