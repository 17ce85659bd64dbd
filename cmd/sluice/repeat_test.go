package main

import (
	"fmt"
	"os"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
)

// appendLines implements "repeat FILE COUNT FORMAT", which appends COUNT lines to FILE. FORMAT takes the line's index.
func appendLines(ts *testscript.TestScript, _ bool, args []string) {
	lineCount, err := strconv.Atoi(args[1])
	ts.Check(err)
	var lines []byte
	for index := range lineCount {
		lines = fmt.Appendf(lines, args[2]+"\n", index)
	}
	file, err := os.OpenFile(ts.MkAbs(args[0]), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	ts.Check(err)
	_, err = file.Write(lines)
	ts.Check(err)
	ts.Check(file.Close())
}
