//go:build unix && !darwin

package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/pkg/xattr"
)

// restrictToOwner has nothing to add to mode 0700: its empty group bits are the mask of an inherited POSIX ACL.
func restrictToOwner(string) error { return nil }

// copyMetadata gives destination the owner, mode and extended attributes of source. POSIX ACLs and SELinux labels are extended attributes.
func copyMetadata(source, destination string, original fs.FileInfo) error {
	expected, err := readAttributes(source)
	if err != nil {
		return err
	}
	if err := copyOwnerAndMode(destination, original); err != nil {
		return errors.New("its owner and mode cannot be kept: run as its owner")
	}
	inherited, err := readAttributes(destination)
	if err != nil {
		return err
	}
	for name := range inherited {
		if _, isExpected := expected[name]; isExpected {
			continue
		}
		if err := xattr.Remove(destination, name); err != nil {
			return fmt.Errorf("its replacement would inherit the extended attribute %s: %w", name, errors.Unwrap(err))
		}
	}
	for name, value := range expected {
		if current, isSet := inherited[name]; isSet && bytes.Equal(current, value) {
			continue
		}
		if err := xattr.Set(destination, name, value); err != nil {
			return fmt.Errorf("its extended attribute %s cannot be kept: %w", name, errors.Unwrap(err))
		}
	}
	return nil
}

func readAttributes(path string) (map[string][]byte, error) {
	names, err := xattr.List(path)
	if errors.Is(err, syscall.ENOTSUP) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("its extended attributes cannot be listed: %w", errors.Unwrap(err))
	}
	attributes := make(map[string][]byte, len(names))
	for _, name := range names {
		if name == "security.ima" || name == "security.evm" {
			continue // The kernel computes these from the content.
		}
		if attributes[name], err = xattr.Get(path, name); err != nil {
			return nil, fmt.Errorf("its extended attribute %s cannot be read: %w", name, errors.Unwrap(err))
		}
	}
	return attributes, nil
}
