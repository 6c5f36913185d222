package host

import (
	"fmt"
	"regexp"
)

// knownErrors are the errors of building or booting whose cause is on the machine.
var knownErrors = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{
		pattern: regexp.MustCompile(`(?i)no space left on device|disk quota exceeded`),
		advice:  "the disk is full: free some space, and try 'repro clean'",
	},
	{
		pattern: regexp.MustCompile(`(?i)port is already allocated|address already in use`),
		advice:  "a port that the cluster needs is in use: stop what listens on it, or run this again for another",
	},
	{
		pattern: regexp.MustCompile(`(?i)too many open files`),
		advice:  "a limit on open files was reached: run fewer clusters, or " + raiseInotify,
	},
}

// Explain puts the cause and a remedy in front of an error of building or booting, if its text shows the cause.
func Explain(err error) error {
	if err == nil {
		return nil
	}
	for _, known := range knownErrors {
		if known.pattern.MatchString(err.Error()) {
			return fmt.Errorf("%s\n%w", known.advice, err)
		}
	}
	return err
}
