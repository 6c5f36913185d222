package logs

import (
	"cmp"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// Operation is what a CCM was doing when it met an error, as the wrappers of k8s.io/cloud-provider and client-go tell.
type Operation int

// The operations.
const (
	NoOperation Operation = iota
	StartProvider
	InitializeNode
	// UpdateNode is the periodic check of a node that is initialised already.
	UpdateNode
	SyncLoadBalancer
	ConfigureRoutes
	// CallKubernetes is a request to a Kubernetes API server.
	CallKubernetes
)

// A wrapper is the words that a library puts before an error. The group of its expression, if any, is a node's name.
type wrapper struct {
	operation Operation
	phrase    phrase.Phrase
}

// Releases from v0.20 on print these, and so do the copies of the library in older providers.
var wrappers = []wrapper{
	{StartProvider, phrase.New(`[Cc]loud provider (?:\S+ )?could not be initiali[sz]ed[\w ]*(?::\s*|$)`)},
	{StartProvider, phrase.New(`could not init cloud provider(?: "[^"]*"?)?(?: \S+?)?(?::\s*|$)`)},

	{InitializeNode, phrase.New(`error syncing '([a-z0-9][\w.-]*)'(?::\s*|$)`)},
	{InitializeNode, phrase.New(`failed to (?:initialize|get provider ID for) node (\S+) at cloudprovider:\s*`)},
	{InitializeNode, phrase.New(`failed to initialize node at cloudprovider (\S+?):\s+`)},
	{InitializeNode, phrase.New(`failed to get instance metadata for node (\S+?):\s+`)},
	{InitializeNode, phrase.New(`failed to get (?:node modifiers|zone) from cloud provider:\s*`)},
	{InitializeNode, phrase.New(`failed to set node provider id:\s*`)},

	{UpdateNode, phrase.New(`Error getting instance metadata for node addresses:\s*`)},
	{UpdateNode, phrase.New(`(?:Failed to update|Error getting) node addresses for node "([^"]+)":\s*`)},
	{UpdateNode, phrase.New(`[Ee]rror checking if node (\S+) (?:exists|is shutdown):\s*`)},

	{NoOperation, phrase.New(`error fetching node by name \S+?:\s+`)},
	{NoOperation, phrase.New(`failed to get instance ID from cloud provider:\s*`)},

	{SyncLoadBalancer, phrase.New(`error processing service \S+ \([^)]*\):\s*`)},
	{SyncLoadBalancer, phrase.New(`(?:Error syncing|failed to (?:ensure|delete|update)) load balancer[^:]{0,80}:\s*`)},

	{ConfigureRoutes, phrase.New(`[Cc]ouldn't reconcile node routes(?::\s*|$)`)},
	{ConfigureRoutes, phrase.New(`Could not create route \S* ?\S+ for node (\S+?)(?: after \S+)?:\s*`)},

	{CallKubernetes, phrase.New(`[Ee]rror retrieving (?:resource|lease) lock(?: \S+)?:\s*|Failed to update lock:\s*`)},
	{CallKubernetes, phrase.New(`error initially creating leader election record:\s*`)},
	{CallKubernetes, phrase.New(`unable to load configmap based [\w-]+:\s*`)},
	{CallKubernetes, phrase.New(`[Ff]ailed to wait for apiserver being healthy:\s*`)},
	{CallKubernetes, phrase.New(`[Ff]ailed to (?:watch|list) \*v1\.(?:Node|Service|ConfigMap|Secret|EndpointSlice):\s*`)},
}

// lookupWrapper is in the wrappers around a provider's answer about an instance.
var lookupWrapper = phrase.Lazy(`instance metadata|at cloudprovider|from cloud provider`)

// The older Instances interface looks a node up twice. With no providerID yet, the first lookup always fails.
var (
	firstLookup  = phrase.Lazy(`error fetching node by provider ID:\s*|(?:\w+: )?Error fetching by providerID:\s*`)
	secondLookup = phrase.Lazy(`,? and error by node name:\s*| Error fetching by NodeName:\s*`)
)

// peelWrappers sets the operation, the node and the inner error. The outermost wrapper names the operation.
func (e *Entry) peelWrappers() {
	inner := e.Message
	for {
		w, at := firstWrapper(inner)
		if at == nil {
			break
		}
		if e.Operation == NoOperation {
			e.Operation = w.operation
		}
		if len(at) > 2 && at[2] >= 0 && e.Node == "" {
			e.Node = inner[at[2]:at[3]]
		}
		inner = inner[at[1]:]
		// What follows is two errors, each of which may have wrappers of the provider's own.
		if strings.HasPrefix(inner, "error fetching node by provider ID") {
			break
		}
	}
	e.IsOfLookup = e.Operation != NoOperation && lookupWrapper().MatchString(strings.TrimSuffix(e.Message, inner))
	inner = strings.TrimSuffix(inner, ", requeuing")
	inner = withoutName(inner, e.Node)
	e.ErrorByProviderID, e.InnerError = splitLookups(inner)
	// The oldest releases log the two lookups with no wrapper around them.
	if e.ErrorByProviderID != "" && e.Operation == NoOperation {
		e.Operation = InitializeNode
	}
}

// firstWrapper returns the wrapper that starts first in a text, and the indexes of its match and its group.
func firstWrapper(text string) (first wrapper, firstAt []int) {
	prepared := phrase.NewText(text)
	for _, w := range wrappers {
		at := w.phrase.Indexes(prepared)
		if at != nil && (firstAt == nil || at[0] < firstAt[0]) {
			first, firstAt = w, at
		}
	}
	return first, firstAt
}

// splitLookups returns the errors of the lookup by providerID and of that by name. A text that has only one has it as the second.
func splitLookups(text string) (byProviderID, byName string) {
	if !strings.Contains(text, "rror fetching") {
		return "", text
	}
	start := firstLookup().FindStringIndex(text)
	if start == nil {
		return "", text
	}
	text = text[start[1]:]
	end := secondLookup().FindStringIndex(text)
	// A line that was cut short has only the first, and nothing says that the second would differ.
	if end == nil || end[1] == len(text) {
		return text, text
	}
	return text[:end[0]], text[end[1]:]
}

// withoutName replaces a node's name, since a name such as "node-401" reads like an error.
// A name that is a plain word stays, because the error may have that word for its own reasons.
func withoutName(text, node string) string {
	if !strings.ContainsAny(node, "0123456789-.") {
		return text
	}
	var replaced strings.Builder
	for {
		before, after, found := strings.Cut(text, node)
		replaced.WriteString(before)
		if !found {
			return replaced.String()
		}
		isPartOfName := strings.TrimRight(before, nameCharacters) != before || strings.TrimLeft(after, nameCharacters) != after
		if isPartOfName {
			replaced.WriteString(node)
		} else {
			replaced.WriteString(nodePlaceholder)
		}
		text = after
	}
}

// ErrorWithName is the inner error with the node's name put back.
func (e Entry) ErrorWithName() string {
	return strings.ReplaceAll(e.InnerError, nodePlaceholder, cmp.Or(e.Node, nodePlaceholder))
}

const nodePlaceholder = "the-node"

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
