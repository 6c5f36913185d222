package upstream

import (
	"regexp"
	"slices"
)

// checkedFlags are flags with a value that every version parses, looks up or opens at its start.
var checkedFlags = []string{
	"bind-address", "cloud-config", "controllers", "feature-gates", "kubeconfig", "leader-elect-lease-duration",
	"leader-elect-renew-deadline", "leader-elect-retry-period", "node-monitor-period", "node-status-update-frequency",
	"route-reconciliation-period", "secure-port", "v",
}

// cleanedValues are the values from which a flag's own parser takes quotes or spaces. The list of controllers is read as CSV.
var cleanedValues = map[string]*regexp.Regexp{
	"controllers":   regexp.MustCompile(`^(?:(?:"[\w*$()-]+"|[\w*$()-]+)(?:,|\n?$))+$`),
	"feature-gates": regexp.MustCompile(`^[\w\s=,$()]*$`),
}

// UndoesShellValue reports whether the library removes the quotes or spaces around a value by itself.
func UndoesShellValue(flag, value string) bool {
	pattern, isCleaned := cleanedValues[flag]
	return isCleaned && pattern.MatchString(value)
}

// RefusesShellValue reports whether the library is known to exit over a value that has quotes or spaces around it, or a further flag in it.
func RefusesShellValue(flag, value string) bool {
	isChecked := slices.Contains(checkedFlags, flag) || slices.Contains(loadHistory().Switches, flag)
	return isChecked && !UndoesShellValue(flag, value)
}
