//go:build !unix

package remedy

import "io/fs"

// isPrivateFile cannot check a file's owner on this system, so entries are found through the index alone.
func isPrivateFile(fs.FileInfo) bool { return false }
