package chartvalues

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

var (
	valueReference = regexp.MustCompile(`\.Values((?:\.\w+)+)`)
	// A key that is no identifier is named in quotes.
	quotedReference = regexp.MustCompile(`(?:index|get|hasKey)\s+\$?\.Values((?:\.\w+)*)((?:\s+"[^"\s]+")+)`)
	// A template that takes a map as its scope, or puts it in a variable, names that map's keys without .Values.
	scopeReference = regexp.MustCompile(`(?:with|:=)\s+\$?\.Values((?:\.\w+)+)`)
	shortReference = regexp.MustCompile(`(?:[\s(]|\$\w+)\.([a-z]\w*)`)
	lookupCall     = regexp.MustCompile(`[\s({]lookup\s`)
)

// Metadata is the part of Chart.yaml that matters here.
type Metadata struct {
	Name         string `json:"name"`
	Version      string `json:"version"`
	Dependencies []struct {
		Name  string `json:"name"`
		Alias string `json:"alias"`
	} `json:"dependencies"`
}

// contents is what a chart's files and its subcharts' say about its values.
type contents struct {
	Metadata
	defaults Values
	// referenced are the keys that templates name, which values.yaml need not have. Templates only may name those in guessed.
	referenced, guessed []key
	templates           []string
	usesLookup          bool
}

// ReadMetadata reads the Chart.yaml of a chart's folder or archive.
func ReadMetadata(chart string) (Metadata, error) {
	read, err := readContents(chart)
	return read.Metadata, err
}

func readContents(chart string) (contents, error) {
	files, err := readFiles(chart)
	if err != nil {
		return contents{}, fmt.Errorf("reading the chart %s: %w", chart, err)
	}
	read, err := parseContents(files)
	if err != nil {
		return contents{}, fmt.Errorf("reading the chart %s: %w", chart, err)
	}
	return read, nil
}

func readFiles(chart string) (map[string][]byte, error) {
	file, err := os.Open(chart)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return unpack(file)
	}
	files := map[string][]byte{}
	folder := os.DirFS(chart)
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !saysSomethingOfValues(name) {
			return err
		}
		files[name], err = fs.ReadFile(folder, name)
		return err
	})
	return files, err
}

func saysSomethingOfValues(name string) bool {
	isTemplate := strings.Contains("/"+name, "/templates/")
	isSubchart := path.Base(path.Dir(name)) == "charts" && path.Ext(name) == ".tgz"
	return isTemplate || isSubchart || path.Base(name) == "Chart.yaml" || path.Base(name) == "values.yaml"
}

// unpack returns the files of a chart's archive, by their paths below its one folder.
func unpack(archive io.Reader) (map[string][]byte, error) {
	unzipped, err := gzip.NewReader(archive)
	if err != nil {
		return nil, err
	}
	entries := tar.NewReader(io.LimitReader(unzipped, int64(maxSize())))
	files := map[string][]byte{}
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		_, name, _ := strings.Cut(header.Name, "/")
		if header.Typeflag != tar.TypeReg || !saysSomethingOfValues(name) {
			continue
		}
		if files[name], err = io.ReadAll(entries); err != nil {
			return nil, err
		}
	}
}

func parseContents(files map[string][]byte) (contents, error) {
	var c contents
	if yaml.Unmarshal(files["Chart.yaml"], &c.Metadata) != nil || c.Name == "" {
		return c, errors.New("it has no valid Chart.yaml")
	}
	if yaml.Unmarshal(files["values.yaml"], &c.defaults) != nil {
		return c, errors.New("its values.yaml is not valid")
	}
	subcharts := map[string]map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		inCharts, isOfSubchart := strings.CutPrefix(name, "charts/")
		subchart, inner, isInFolder := strings.Cut(inCharts, "/")
		switch {
		case strings.HasPrefix(name, "templates/"):
			c.addTemplate(name, string(files[name]))
		case isOfSubchart && isInFolder:
			if subcharts[subchart] == nil {
				subcharts[subchart] = map[string][]byte{}
			}
			subcharts[subchart][inner] = files[name]
		case isOfSubchart:
			unpacked, err := unpack(bytes.NewReader(files[name]))
			if err != nil {
				return c, fmt.Errorf("%s: %w", name, err)
			}
			subcharts[subchart] = unpacked
		}
	}
	for _, name := range slices.Sorted(maps.Keys(subcharts)) {
		subchart, err := parseContents(subcharts[name])
		if err != nil {
			return c, fmt.Errorf("charts/%s: %w", name, err)
		}
		c.addSubchart(subchart)
	}
	return c, nil
}

func (c *contents) addTemplate(name, text string) {
	c.templates = append(c.templates, name)
	c.usesLookup = c.usesLookup || lookupCall.MatchString(text)
	// A template writes (.Values.a).b where a may be absent.
	for _, match := range valueReference.FindAllStringSubmatch(strings.ReplaceAll(text, ").", "."), -1) {
		c.referenced = append(c.referenced, strings.Split(match[1], ".")[1:])
	}
	for _, match := range quotedReference.FindAllStringSubmatch(text, -1) {
		quoted := strings.Fields(strings.ReplaceAll(match[2], `"`, ""))
		c.referenced = append(c.referenced, slices.Concat(strings.Split(match[1], ".")[1:], quoted))
	}
	shortNames := shortReference.FindAllStringSubmatch(text, -1)
	for _, match := range scopeReference.FindAllStringSubmatch(text, -1) {
		scope := key(strings.Split(match[1], ".")[1:])
		for _, short := range shortNames {
			c.guessed = append(c.guessed, scope.child(short[1]))
		}
	}
}

func (c *contents) addSubchart(subchart contents) {
	var names []string
	for _, dependency := range c.Dependencies {
		if dependency.Name == subchart.Name {
			names = append(names, cmp.Or(dependency.Alias, dependency.Name))
		}
	}
	if len(names) == 0 {
		names = []string{subchart.Name}
	}
	for _, name := range names {
		c.defaults = coalesce(Values{name: subchart.defaults}, c.defaults)
		c.referenced = append(c.referenced, seenFromParent(name, subchart.referenced)...)
		c.guessed = append(c.guessed, seenFromParent(name, subchart.guessed)...)
	}
	c.templates = append(c.templates, subchart.templates...)
	c.usesLookup = c.usesLookup || subchart.usesLookup
}

func seenFromParent(subchart string, keys []key) []key {
	var outer []key
	for _, k := range keys {
		if k[0] != "global" {
			k = slices.Concat(key{subchart}, k)
		}
		outer = append(outer, k)
	}
	return outer
}
