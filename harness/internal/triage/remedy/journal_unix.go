//go:build unix

package remedy

import (
	"io/fs"
	"os"
	"syscall"
)

// isPrivateFile reports whether this is a regular file of this user's that nobody else may read or write.
func isPrivateFile(info fs.FileInfo) bool {
	stat, known := info.Sys().(*syscall.Stat_t)
	isOwn := known && int(stat.Uid) == os.Geteuid()
	return isOwn && info.Mode().IsRegular() && info.Mode().Perm()&0o077 == 0
}
