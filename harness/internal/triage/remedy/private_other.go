//go:build !unix

package remedy

import "io/fs"

// isPrivate cannot tell here, so entries are found through the index alone.
func isPrivate(fs.FileInfo) bool { return false }
