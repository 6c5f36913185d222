package manifest

import (
	"archive/tar"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// findTemplate gives the file that helm calls name, as in ccm/charts/agent/templates/ds.yaml, and
// its content where that can be had. Those are the names of charts, not of their folders.
func findTemplate(chart, name string) (file string, content []byte) {
	_, inner, _ := strings.Cut(name, "/")
	if isFile(chart) {
		return filepath.Join(chart, inner), fileInArchive(chart, inner)
	}
	if below, ok := strings.CutPrefix(inner, "charts/"); ok {
		alias, _, _ := strings.Cut(below, "/")
		if folder, found := subchart(chart, alias); found {
			return findTemplate(folder, below)
		}
	} else if isFile(filepath.Join(chart, inner)) {
		file = filepath.Join(chart, inner)
		content, _ = readFile(file, readText)
		return file, content
	}
	// A packed dependency has no file to open, so the file that names it stands in.
	return filepath.Join(chart, chartFile), nil
}

func chartMetadata(folder string) *yaml.Node { return firstDocument(filepath.Join(folder, chartFile)) }

func subchart(chart, alias string) (folder string, found bool) {
	name := alias
	for _, dependency := range items(nodeAt(chartMetadata(chart), "dependencies")) {
		if textAt(dependency, "alias") == alias {
			name = textAt(dependency, "name")
		}
	}
	entries, _ := os.ReadDir(filepath.Join(chart, "charts"))
	for _, entry := range entries {
		folder := filepath.Join(chart, "charts", entry.Name())
		if textAt(chartMetadata(folder), "name") == name {
			return folder, true
		}
	}
	return "", false
}

// fileInArchive gives one file of a chart's archive, or nil.
func fileInArchive(archive, name string) []byte {
	file, err := os.Open(archive)
	if err != nil {
		return nil
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil
	}
	files := tar.NewReader(unzipped)
	for {
		header, err := files.Next()
		if err != nil {
			return nil
		}
		_, inner, _ := strings.Cut(header.Name, "/")
		if inner == name {
			content, _ := readText(name, files)
			return content
		}
	}
}
