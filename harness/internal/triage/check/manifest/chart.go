package manifest

import (
	"archive/tar"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
)

// findTemplate gives the file that helm calls name, as in ccm/charts/agent/templates/ds.yaml, and
// its content where that can be had. Those are the names of charts, not of their folders.
func findTemplate(chart, name string) (file string, content []byte) {
	_, inner, _ := strings.Cut(name, "/")
	if isFile(chart) {
		return filepath.Join(chart, inner), packed(chart, inner)
	}
	if below, ok := strings.CutPrefix(inner, "charts/"); ok {
		alias, _, _ := strings.Cut(below, "/")
		if folder, found := subchart(chart, alias); found {
			return findTemplate(folder, below)
		}
	} else if file = filepath.Join(chart, inner); isFile(file) {
		content, _ = readFile(file)
		return file, content
	}
	// A packed dependency has no file to open, so this is where it comes in.
	return filepath.Join(chart, chartFile), nil
}

func subchart(chart, alias string) (folder string, found bool) {
	name := alias
	for _, dependency := range items(descend(peek(filepath.Join(chart, chartFile)), "dependencies")) {
		if textAt(dependency, "alias") == alias {
			name = textAt(dependency, "name")
		}
	}
	entries, _ := os.ReadDir(filepath.Join(chart, "charts"))
	for _, entry := range entries {
		if folder := filepath.Join(chart, "charts", entry.Name()); textAt(peek(filepath.Join(folder, chartFile)), "name") == name {
			return folder, true
		}
	}
	return "", false
}

// packed gives one file of a chart's archive, or nil.
func packed(archive, name string) []byte {
	file, err := os.Open(archive)
	if err != nil {
		return nil
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if err != nil {
			return nil
		}
		if _, inner, _ := strings.Cut(header.Name, "/"); inner == name {
			content, _ := readAll(name, files)
			return content
		}
	}
}
