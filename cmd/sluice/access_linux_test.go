package main

import (
	"encoding/binary"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pkg/xattr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const accessACL, defaultACL = "system.posix_acl_access", "system.posix_acl_default"

// setNamedUserACL sets the ACL user::rw-, user:4321:r--, group::---, mask::r--, other::---, with x for a default ACL.
func setNamedUserACL(t *testing.T, path, attribute string) []byte {
	t.Helper()
	type aclEntry struct {
		Tag, Permissions uint16
		ID               uint32
	}
	const noID, version = 0xffffffff, 2
	execute := map[string]uint16{defaultACL: 1}[attribute]
	entries := []aclEntry{{0x01, 6 | execute, noID}, {0x02, 4 | execute, 4321}, {0x04, 0, noID}, {0x10, 4 | execute, noID}, {0x20, 0, noID}}
	acl, err := binary.Append(binary.LittleEndian.AppendUint32(nil, version), binary.LittleEndian, entries)
	require.NoError(t, err)
	if err := xattr.Set(path, attribute, acl); err != nil {
		t.Skipf("the file system has no ACLs: %v", err)
	}
	return acl
}

func readMode(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Stat(path)
	require.NoError(t, err)
	return info.Mode().Perm()
}

func TestWriteKeepsACLAndExtendedAttributes(t *testing.T) {
	eachWriter(t, func(t *testing.T, args []string) {
		expected := map[string][]byte{accessACL: setNamedUserACL(t, "flume.conf", accessACL), "user.reviewer": []byte("ops")}
		require.NoError(t, xattr.Set("flume.conf", "user.reviewer", expected["user.reviewer"]))
		_, output := sluice("", args...)
		require.NotEqual(t, original, contentOf(t, "flume.conf"), output)
		for name, value := range expected {
			actual, err := xattr.Get("flume.conf", name)
			require.NoError(t, err, name)
			assert.Equal(t, value, actual, name)
		}
		assert.Equal(t, fs.FileMode(0o640), readMode(t, "flume.conf"))
	})
}

func TestWriteDoesNotAddInheritedACL(t *testing.T) {
	eachWriter(t, func(t *testing.T, args []string) {
		require.NoError(t, os.Chmod("flume.conf", 0o640))
		setNamedUserACL(t, ".", defaultACL)
		_, output := sluice("", args...)
		require.NotEqual(t, original, contentOf(t, "flume.conf"), output)
		_, err := xattr.Get("flume.conf", accessACL)
		require.ErrorIs(t, err, xattr.ENOATTR)
		assert.Equal(t, fs.FileMode(0o640), readMode(t, "flume.conf"))
	})
}

func TestWriteRejectsHardLinkedFile(t *testing.T) {
	eachWriter(t, func(t *testing.T, args []string) {
		require.NoError(t, os.Link("flume.conf", filepath.Join(t.TempDir(), "second")))
		status, output := sluice("", args...)
		assert.Equal(t, 2, status)
		assertRefused(t, output, "replace that link by a copy or a symbolic link", original)
	})
}

// The original is world-readable by its mode, but inside a private directory and ignored by git.
func TestCopiesArePrivateAndIgnoredByGit(t *testing.T) {
	const config = "broker.id=1\nzookeeper.connect=zk:2181\nlisteners=PLAINTEXT://a:9092\nlog.dirs=/d\nssl.key.password=FAKEpw\n"
	for _, command := range []string{
		"upgrade server.properties --kafka 2.8 --to-kafka 3.9 --write",
		"upgrade server.properties --kafka 3.9 --to-kafka 4.1 --out stages",
		"plan --rate 5000 --size 1KB --out . --force",
	} {
		args := strings.Fields(command)
		t.Run(args[0], func(t *testing.T) {
			target := filepath.Join(t.TempDir(), "server.properties")
			require.NoError(t, os.WriteFile(target, []byte(config), 0o644))
			t.Chdir(t.TempDir())
			runTool(t, "", "git", "init", "-q")
			require.NoError(t, os.Symlink(target, "server.properties"))
			require.NoError(t, os.WriteFile(".git/info/exclude", []byte("/server.properties\n"), 0o644))
			setNamedUserACL(t, ".", defaultACL)
			_, output := sluice("", args...)
			copyCount := 0
			require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.Type().IsRegular() && strings.Contains(contentOf(t, path), "FAKEpw") {
					copyCount++
					// The group bits are the mask of the inherited ACL.
					assert.Equal(t, fs.FileMode(0o600), readMode(t, path), path)
					assert.NoError(t, exec.Command("git", "check-ignore", "-q", path).Run(), "git does not ignore %s", path)
				}
				return err
			}))
			assert.Positive(t, copyCount, output)
		})
	}
}
