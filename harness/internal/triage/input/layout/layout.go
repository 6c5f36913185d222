// Package layout tells from its path what a file of a support bundle holds. The layouts are in table.go.
package layout

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// Content is what a file holds.
type Content int

// The contents.
const (
	// Unknown is for a path that says nothing. The file is recognised by what is in it.
	Unknown Content = iota
	// PodLog is the log of one container, or of all of a pod's.
	PodLog
	// KubeletLog has only the kubelet's lines.
	KubeletLog
	// Journal has the lines of several of a node's programs, which may include the kubelet.
	Journal
	// List has objects that may not say of which kind they are.
	List
	// Irrelevant is the log of a program that is no suspect, or a file that would be mistaken for the cluster's state.
	Irrelevant
)

// A Place is what a path says of its file.
type Place struct {
	Content Content
	// IsOfTool means that only a tool lays its files out in this way, so the files around it are no person's notes.
	IsOfTool bool
	// Kind is that of a List's items.
	Kind string

	// These name whose PodLog it is. Any of them may be empty, but not both Pod and Container.
	Namespace, Pod, Container, Node string
	// Previous marks the log of an earlier run. Run counts the container's restarts, and is -1 if the path does not.
	Previous bool
	Run      int
}

var patterns = sync.OnceValue(func() []*regexp.Regexp {
	compiled := make([]*regexp.Regexp, len(table))
	for i, row := range table {
		compiled[i] = regexp.MustCompile(`(?:^|/)` + placeholders.Replace(row.path) + `$`)
	}
	return compiled
})

// Of looks a path up in the table. It takes a compressed file's path with or without ".gz".
func Of(path string) Place {
	path = strings.TrimSuffix(path, ".gz")
	for i, row := range table {
		if !strings.Contains(path, row.hint) {
			continue
		}
		if place, matches := placeIn(path, row, patterns()[i]); matches {
			return place
		}
	}
	return Place{}
}

func placeIn(path string, row row, pattern *regexp.Regexp) (place Place, matches bool) {
	groups := pattern.FindStringSubmatch(path)
	if groups == nil {
		return Place{}, false
	}
	named := func(name string) string {
		if i := pattern.SubexpIndex(name); i >= 0 {
			return groups[i]
		}
		return ""
	}
	run, err := strconv.Atoi(named("run"))
	if err != nil {
		run = -1
	}
	return Place{
		Content:   row.content,
		IsOfTool:  row.tool != anyone,
		Kind:      kinds[strings.ToLower(named("resource"))],
		Namespace: named("namespace"),
		Pod:       named("pod"),
		Container: named("container"),
		Node:      named("node"),
		Previous:  named("previous") != "",
		Run:       run,
	}, true
}

var clusterFolder = phrase.Lazy(`(?:^|([^/]*)/)clusters(?:-afterDeletionTimedOut)?/([^/]+)/[^/]+/`)

// ClusterOf returns the cluster that a file of Cluster API's test artifacts belongs to, or "".
func ClusterOf(path string) string {
	if !strings.Contains(path, "clusters") {
		return ""
	}
	groups := clusterFolder().FindStringSubmatch(path)
	if groups == nil {
		return ""
	}
	switch groups[1] {
	case "namespaces", "logs", "custom-resources": // There it is a namespace or a resource that has the name "clusters".
		return ""
	}
	return groups[2]
}
