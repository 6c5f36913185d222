package snapshot

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// FileVersion marks a saved snapshot.
const FileVersion = "ccm-repro/snapshot/v1"

// File is a snapshot as Save writes it.
type File struct {
	APIVersion string `json:"apiVersion"`
	*Snapshot
}

// Save writes the snapshot as gzipped JSON.
func (s *Snapshot) Save(path string) error {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if err := errors.Join(json.NewEncoder(writer).Encode(File{FileVersion, s}), writer.Close(), os.MkdirAll(filepath.Dir(path), 0o750)); err != nil {
		return err
	}
	return os.WriteFile(path, compressed.Bytes(), 0o600)
}
