//go:build unix

package rewrite

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters where root edits a user's checkout, as in a container.
func keepOwner(copied *os.File, original fs.FileInfo) {
	if owner, isKnown := original.Sys().(*syscall.Stat_t); isKnown {
		_ = copied.Chown(int(owner.Uid), int(owner.Gid)) // Others may not give a file away, and no editor of theirs does.
	}
}
