package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestFailedWriteKeepsTheOldFileAndLeavesNoDraft(t *testing.T) {
	path, failure := filepath.Join(t.TempDir(), "new", "result"), errors.New("half way")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := Write(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<16))
		return errors.Join(err, failure)
	})
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, failure) || string(content) != "old" || len(entries) != 1 {
		t.Errorf("error %v, %d bytes, %d files; want the failure, the old 3 bytes and 1 file", err, len(content), len(entries))
	}
}

func TestWriteFollowsALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(WriteBytes(target, []byte("old")), os.Symlink(target, link)); err != nil {
		t.Skip("no links here:", err)
	}
	err := WriteBytes(link, []byte("new"))
	if content, _ := os.ReadFile(target); err != nil || string(content) != "new" {
		t.Errorf("the target holds %q (%v), want new", content, err)
	}
}
