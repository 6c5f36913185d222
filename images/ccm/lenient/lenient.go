// Package lenient turns a command line that was written for a real provider into one for the stand-in CCM.
// The stand-in runs with the result, and the harness lists the changes, so the two cannot disagree.
package lenient

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"unicode"
)

const (
	// Placeholder is the value that the harness gives whatever it has to make up. A flag that has it is dropped.
	Placeholder = "placeholder"
	// AnyValue ends an entry of Filter.Rejects that is about a flag's value, and not about the flag.
	AnyValue = "=*"
	// BadSyntax is an entry of Filter.Rejects for a flag of the library with one hyphen, a stray word after such flags,
	// and a flag with a space in its name.
	BadSyntax = "bad-syntax"
	// LockFlag names the kind of lock for leader election.
	LockFlag = "leader-elect-resource-lock"
)

// A Filter has the settings of one stand-in.
type Filter struct {
	// Provider is the only name of a provider that the stand-in knows.
	Provider string
	// Rejects are the flags, values and gates that are kept as they are, so that the stand-in refuses them.
	Rejects []string
}

// A CommandLine is what a Filter makes of a container's arguments.
type CommandLine struct {
	// Args are those that the stand-in runs with, each as --name=value unless its syntax is to be refused.
	Args []string
	// Changes describe each argument that was dropped, changed or made up.
	// They have no value of a provider's own flag, which may be a credential.
	Changes []string

	hasLibraryFlag bool
}

// Apply filters the words that follow the program's name.
func (f Filter) Apply(words []string) CommandLine {
	line := CommandLine{Args: []string{}}
	for len(words) > 0 {
		if !isFlag(words[0]) {
			f.translateWord(&line, words[0])
			words = words[1:]
			continue
		}
		var given flag
		given, words = f.cutFlag(words)
		f.translate(&line, given)
	}
	namesProvider := func(arg string) bool { return strings.HasPrefix(arg, "--cloud-provider=") }
	if !slices.ContainsFunc(line.Args, namesProvider) {
		line.note("is given no provider's name, and makes one up: --cloud-provider=%s", f.Provider)
	}
	return line
}

// IsRejected reports whether Rejects has an entry.
func (f Filter) IsRejected(entry string) bool { return slices.Contains(f.Rejects, entry) }

// A flag is one of a command line's.
type flag struct {
	// written is the name as the command line has it, with its hyphens.
	written     string
	name, value string
}

// lacksHyphen is true where the library's parser would read the name as a row of one-letter flags.
func (f flag) lacksHyphen() bool { return len(f.name) > 1 && !strings.HasPrefix(f.written, "--") }

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// cutFlag takes a flag and its value off the front of words.
func (f Filter) cutFlag(words []string) (given flag, rest []string) {
	written, value, hasValue := strings.Cut(words[0], "=")
	name := strings.ReplaceAll(strings.TrimLeft(written, "-"), "_", "-")
	given = flag{written: written, name: name, value: value}
	rest = words[1:]

	kind := KindOf(name)
	isBeforeWord := len(rest) > 0 && !isFlag(rest[0])
	takesRefusedWord := isBeforeWord && f.IsRejected(name+AnyValue)
	switch {
	case hasValue:
		return given, rest
	case kind == Switch && !takesRefusedWord:
		given.value = "true"
		return given, rest
	case isBeforeWord || (kind == TakesValue && len(rest) > 0):
		given.value = rest[0]
		return given, rest[1:]
	}
	return given, rest
}

// translateWord is for a word that is no flag. One before the library's flags may be a program or a subcommand.
func (f Filter) translateWord(line *CommandLine, word string) {
	if f.IsRejected(BadSyntax) && line.hasLibraryFlag {
		line.Args = append(line.Args, word)
		return
	}
	line.note("drops a word that is no flag: %s", word)
}

func (f Filter) translate(line *CommandLine, given flag) {
	isOfLibrary := KindOf(given.name) != Unknown
	line.hasLibraryFlag = line.hasLibraryFlag || isOfLibrary
	switch {
	case f.IsRejected(BadSyntax) && strings.ContainsFunc(given.name, unicode.IsSpace):
		line.Args = append(line.Args, given.written)
	case f.IsRejected(BadSyntax) && isOfLibrary && given.lacksHyphen():
		line.Args = append(line.Args, given.written+"="+given.value)
	case f.IsRejected(given.name) || f.IsRejected(given.name+AnyValue):
		line.keep(given, given.value)
	case !isOfLibrary:
		line.note("drops a flag that only the real program could know: %s", given.written)
	case given.name == "feature-gates":
		f.translateGates(line, given)
	case IsUnresolved(given.value):
		line.note("drops a flag whose value is a placeholder or an unset variable: %s", given.written)
	case bindsToRealNode(given.name, given.value):
		line.note("drops a flag that has the address of one node: %s", given.written)
	case NeedsRealCluster(given.name, given.value):
		line.note("drops a flag that needs the real cluster or program: %s", given.written)
	case given.name == LockFlag && given.value != "leases":
		line.note("can only lock with a lease, and drops %s=%s", given.written, given.value)
	case given.name == "cloud-provider" && NamesProvider(given.value):
		line.keep(given, f.Provider)
	case given.name == "controllers":
		line.keep(given, translateControllers(given.value))
	default:
		line.keep(given, given.value)
	}
}

// IsUnresolved reports whether a value has a placeholder, or a variable that was not set.
func IsUnresolved(value string) bool {
	return strings.Contains(value, "$") || strings.Contains(value, Placeholder)
}

// NeedsRealCluster reports whether a flag of the library names a file, a server or an address that kind lacks.
func NeedsRealCluster(name, value string) bool {
	return slices.Contains(realClusterFlags, name) || bindsToRealNode(name, value)
}

// NamesProvider is false for the values of --cloud-provider with which the library finds no provider.
func NamesProvider(value string) bool {
	return value != "" && value != "external" && !strings.ContainsAny(value, "\"' \t\n")
}

// bindsToRealNode is false for what is no address at all, which is left for the parser to refuse.
func bindsToRealNode(name, value string) bool {
	address := net.ParseIP(value)
	return name == "bind-address" && address != nil && !address.IsLoopback() && !address.IsUnspecified()
}

// translateGates keeps only the gates that are to be refused.
func (f Filter) translateGates(line *CommandLine, given flag) {
	var kept []string
	for entry := range strings.SplitSeq(given.value, ",") {
		name, _, _ := strings.Cut(entry, "=")
		switch {
		case f.IsRejected(strings.TrimSpace(name)):
			kept = append(kept, entry)
		case entry != "":
			line.note("drops the feature gate %s", strings.TrimSpace(entry))
		}
	}
	if len(kept) > 0 {
		line.Args = append(line.Args, "--feature-gates="+strings.Join(kept, ","))
	}
}

// translateControllers keeps the entries of --controllers that the library has.
func translateControllers(list string) string {
	var kept []string
	for entry := range strings.SplitSeq(list, ",") {
		name := strings.TrimPrefix(strings.Trim(entry, "\" \t\n"), "-")
		switch {
		case entry == "node": // This is a provider's name for its own node controller.
			kept = append(kept, "cloud-node")
		case name == "*" || slices.Contains(Controllers, name):
			kept = append(kept, entry)
		}
	}
	if len(kept) == 0 {
		return "-cloud-node-controller" // An empty list would enable all of them.
	}
	return strings.Join(kept, ",")
}

// keep passes a flag on with a value, and notes it if that is more than another spelling of what was given.
func (c *CommandLine) keep(given flag, value string) {
	arg := "--" + given.name + "=" + value
	c.Args = append(c.Args, arg)

	switch {
	case value != given.value:
		c.note("takes %s=%s as %s", given.written, given.value, arg)
	case given.lacksHyphen():
		c.note("adds a second hyphen to %s", given.written)
	}
}

func (c *CommandLine) note(format string, args ...any) {
	c.Changes = append(c.Changes, "the stand-in "+fmt.Sprintf(format, args...))
}
