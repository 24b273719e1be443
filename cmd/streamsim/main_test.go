package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestClosedPipeLosesNoFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGPIPE")
	}
	reader, writer, err := os.Pipe()
	if err == nil {
		err = reader.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }() // nothing was written through it here
	trace := filepath.Join(t.TempDir(), "trace.json")
	cmd := exec.Command("streamsim", "run", "example:five-services", "--trace", trace, "--trace-count", "1")
	cmd.Stdout = writer
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(trace); err != nil {
		t.Error(err)
	}
}

func TestInterruptWhileWaitingForInput(t *testing.T) {
	silent, writer := io.Pipe()
	defer func() { _ = writer.Close() }() // it cannot fail
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var stderr strings.Builder
	if status := execute(ctx, []string{"run", "-"}, silent, io.Discard, &stderr); status != exitInterrupted {
		t.Errorf("exit status %d, want %d: %s", status, exitInterrupted, &stderr)
	}
}
