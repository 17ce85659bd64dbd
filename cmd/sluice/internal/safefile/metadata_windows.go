package safefile

import (
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

var replaceFileW = windows.NewLazySystemDLL("kernel32.dll").NewProc("ReplaceFileW")

// restrictToOwner replaces the inherited DACL of a directory by one that grants access to the current user only.
func restrictToOwner(directory string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return err
	}
	dacl, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	const information = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	return windows.SetNamedSecurityInfo(directory, windows.SE_FILE_OBJECT, information, nil, nil, dacl, nil)
}

// copyMetadata leaves the work to replaceFile.
func copyMetadata(_, _ string, _ fs.FileInfo) error { return nil }

// replaceFile keeps the DACL, attributes and alternate data streams of destination.
func replaceFile(source, destination string) error {
	sourceName, err := windows.UTF16PtrFromString(source)
	if err != nil {
		return err
	}
	destinationName, err := windows.UTF16PtrFromString(destination)
	if err != nil {
		return err
	}
	succeeded, _, err := replaceFileW.Call(uintptr(unsafe.Pointer(destinationName)), uintptr(unsafe.Pointer(sourceName)), 0, 0, 0, 0)
	if succeeded == 0 {
		return err
	}
	return nil
}

func hasOtherHardLinks(path string, _ fs.FileInfo) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	var info windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info)
	return info.NumberOfLinks > 1, err
}
