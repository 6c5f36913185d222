package podflags

import (
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// This file finds arguments that are written as for a shell. The kubelet neither splits nor unquotes them.

var (
	nameAndSpace = regexp.MustCompile(`^--(\w[\w.-]*)\s`)
	nameAndValue = regexp.MustCompile(`(?s)^--(\w[\w.-]*)=(.*)`)
	furtherFlag  = regexp.MustCompile(`\s--?([a-z][\w.-]*)(?:[=\s]|$)`)
	quoteOrSpace = regexp.MustCompile(`^["'\s]|["'\s]$`)
)

// UnsplitFlags names each flag that a space follows within its argument, as in "--cloud-provider aws".
func UnsplitFlags(container *corev1.Container) []string {
	var flags []string
	for _, word := range Words(container) {
		match := nameAndSpace.FindStringSubmatch(word)
		if match != nil && !slices.Contains(flags, match[1]) {
			flags = append(flags, match[1])
		}
	}
	return flags
}

// A ShellValue is a flag's value that a shell would have changed.
type ShellValue struct {
	Flag, Text string
	// Swallowed names the first flag within the value. It is empty if the value only has quotes or space around it.
	Swallowed string
}

// ShellValues lists the first such value of each flag that is written as --name=value.
func ShellValues(container *corev1.Container) []ShellValue {
	var found []ShellValue
	for _, word := range Words(container) {
		match := nameAndValue.FindStringSubmatch(word)
		if match == nil {
			continue
		}
		value, needsShell := ReadShellValue(match[1], match[2])
		isListed := slices.ContainsFunc(found, func(other ShellValue) bool { return other.Flag == value.Flag })
		if needsShell && !isListed {
			found = append(found, value)
		}
	}
	return found
}

// ReadShellValue reports whether a shell would have split or trimmed a flag's value.
func ReadShellValue(flag, value string) (ShellValue, bool) {
	if match := furtherFlag.FindStringSubmatch(value); match != nil {
		return ShellValue{Flag: flag, Text: value, Swallowed: match[1]}, true
	}
	return ShellValue{Flag: flag, Text: value}, quoteOrSpace.MatchString(value)
}

// HidesFlag reports whether a flag is written within an argument where the program will not find it.
func HidesFlag(container *corev1.Container, flag string) bool {
	swallows := func(value ShellValue) bool { return value.Swallowed == flag }
	return slices.Contains(UnsplitFlags(container), flag) || slices.ContainsFunc(ShellValues(container), swallows)
}
