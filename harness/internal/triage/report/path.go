package report

import "path/filepath"

// stdinFile is the file name of a position in standard input.
const stdinFile = "<stdin>"

// relativePath returns a file's path from a folder, with forward slashes, or its absolute path if it lies outside.
func relativePath(folder, file string) (path string, inside bool) {
	folder, _ = filepath.Abs(folder) // It fails only with no working folder, and then nothing is inside.
	absolute, err := filepath.Abs(file)
	if err != nil {
		return filepath.ToSlash(file), filepath.IsLocal(file)
	}
	if relative, ok := pathInside(folder, absolute); ok {
		return relative, true
	}
	// Either may have been named through a symbolic link.
	if relative, ok := pathInside(resolveLinks(folder), resolveLinks(absolute)); ok {
		return relative, true
	}
	return filepath.ToSlash(absolute), false
}

func pathInside(folder, file string) (string, bool) {
	relative, err := filepath.Rel(folder, file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
