package upgrade

import "slices"

// whyKeepPresent says why the rewritten files cannot simply replace the present ones, or is empty.
// Faulty says that one of them has an error.
func whyKeepPresent(upgrades []*upgrade, blocked, faulty bool) string {
	switch {
	case slices.ContainsFunc(upgrades, func(u *upgrade) bool { return u.migrates }):
		return "The brokers need ZooKeeper settings until they restart as KRaft brokers, and the files of the last stage have none."
	case blocked:
		return "The upgrade is blocked, so the present configs are still needed."
	case faulty || slices.ContainsFunc(upgrades, func(u *upgrade) bool { return u.unfinished }):
		return "The upgrade does not work until you supply what is listed, so the present configs are still needed."
	default:
		return ""
	}
}
