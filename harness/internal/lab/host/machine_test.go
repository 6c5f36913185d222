package host

import (
	"errors"
	"strings"
	"testing"
)

func TestAFullDiskIsNamed(t *testing.T) {
	folder := t.TempDir()
	if err := checkFreeSpace(folder, 1); err != nil {
		t.Error(err)
	}
	if err := checkFreeSpace(folder, 1<<60); err == nil || !strings.HasPrefix(err.Error(), "the disk is full: "+folder) {
		t.Errorf("got %v", err)
	}
}

func TestExplainPutsTheCauseFirst(t *testing.T) {
	for text, want := range map[string]string{
		"write /var/lib/x: no space left on device":                 "the disk is full",
		"Bind for 127.0.0.1:6443 failed: port is already allocated": "a port that the cluster needs is in use",
		"something else": "something else",
	} {
		if got := Explain(errors.New(text)).Error(); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, text) {
			t.Errorf("got %q, want %q first", got, want)
		}
	}
}
