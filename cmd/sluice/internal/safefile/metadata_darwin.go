package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
)

// The ACL functions of macOS are only in its C library, so this file runs the system's own commands.

// restrictToOwner removes the inherited ACL of a directory, which would grant access whatever the mode.
func restrictToOwner(directory string) error {
	if err := exec.Command("/bin/chmod", "-N", directory).Run(); err != nil {
		return fmt.Errorf("the inherited ACL of %s cannot be removed: %w", directory, err)
	}
	return nil
}

// copyMetadata gives destination the owner, mode, ACL and extended attributes of source, and keeps its content.
func copyMetadata(source, destination string, original fs.FileInfo) error {
	content, err := os.ReadFile(destination)
	if err != nil {
		return err
	}
	if err := exec.Command("/bin/cp", "-p", source, destination).Run(); err != nil {
		return fmt.Errorf("its ACL and extended attributes cannot be kept: %w", err)
	}
	if err := writeAndSync(destination, string(content), os.O_TRUNC, 0); err != nil {
		return err
	}
	if err := copyOwnerAndMode(destination, original); err != nil {
		return errors.New("its owner and mode cannot be kept: run as its owner")
	}
	return nil
}
