//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwnerAndMode sets the owner first, because chown clears the setuid and setgid bits.
func copyOwnerAndMode(destination string, original fs.FileInfo) error {
	stat := original.Sys().(*syscall.Stat_t)
	if err := os.Chown(destination, int(stat.Uid), int(stat.Gid)); err != nil {
		return err
	}
	return os.Chmod(destination, original.Mode())
}

func hasOtherHardLinks(_ string, info fs.FileInfo) (bool, error) {
	return info.Sys().(*syscall.Stat_t).Nlink > 1, nil
}

func replaceFile(source, destination string) error { return os.Rename(source, destination) }
