package cache

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// checksumFile lists an entry's other files, each with its checksum.
const checksumFile = "checksums"

func writeChecksums(entry string) error {
	sums, err := checksums(entry)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(entry, checksumFile), sums, 0o600)
}

// isIntact is false for an entry that is absent, or that has lost or changed a byte since it was built.
func isIntact(entry string) bool {
	recorded, err := os.ReadFile(filepath.Join(entry, checksumFile))
	if err != nil {
		return false
	}
	sums, err := checksums(entry)
	return err == nil && bytes.Equal(sums, recorded)
}

// A CRC finds damage as well as a hash would, and is fast enough for every run.
func checksums(entry string) ([]byte, error) {
	var sums []byte
	folder := os.DirFS(entry)
	err := fs.WalkDir(folder, ".", func(path string, found fs.DirEntry, err error) error {
		if err != nil || found.IsDir() || path == checksumFile {
			return err
		}
		file, err := folder.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		sum := crc32.NewIEEE()
		size, err := io.Copy(sum, file)
		sums = fmt.Appendf(sums, "%08x %d %s\n", sum.Sum32(), size, path)
		return err
	})
	return sums, err
}
