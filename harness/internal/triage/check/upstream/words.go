package upstream

import "slices"

// commonFlags are those that take a value, that every version has, and that manifests often give.
var commonFlags = []string{
	"bind-address", "cloud-config", "cloud-provider", "cluster-cidr", "cluster-name",
	"controllers", "feature-gates", "kubeconfig", "secure-port",
}

// IsCommonFlag reports whether a flag, named without its hyphens, is well known as one of the library's.
func IsCommonFlag(name string) bool {
	return slices.Contains(commonFlags, name) || slices.Contains(loadHistory().Switches, name)
}

// SingleHyphen judges a long flag that is written with one hyphen. Any but the library's own may be a provider's short flag and its value.
func (v Version) SingleHyphen(name string) Verdict {
	if v.IsZero() || !IsCommonFlag(name) {
		return Verdict{}
	}
	return refusedAlways
}

// StrayWord judges a word that is neither a flag nor a flag's value.
func (v Version) StrayWord() Verdict {
	if v.IsZero() {
		return Verdict{}
	}
	return refusedAlways
}
