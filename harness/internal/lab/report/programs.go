package report

import "github.com/ccm-repro/ccm-repro/harness/internal/lab/run"

const unknownCallsHeading = "Calls that the simulated cloud did not know"

// describeRealImages names each real image, and where it came from.
func describeRealImages(r run.Result) []string {
	lines := make([]string, len(r.RealImages))
	for i, image := range r.RealImages {
		lines[i] = image + describeOrigin(r.Origins[image])
	}
	return lines
}

func describeOrigin(origin run.Origin) string {
	switch origin.Source {
	case run.Published:
		return ", as the engine holds it"
	case run.Module:
		return ", built from " + origin.From
	case run.Archive, run.Given:
		return ", from " + origin.From
	}
	return ""
}

// describeSetting says how much a pass or a failure proves. It is empty if nothing was run.
func describeSetting(r run.Result) string {
	wasRefused := !r.Passed && len(r.Phases) == 0
	switch {
	case r.Aborted || wasRefused:
		return ""
	case len(r.RealImages) > 0:
		return "Kubernetes and the images above were real. Any other image was a stand-in, and the cloud was simulated."
	}
	return "Kubernetes was real. The controller was a stand-in, over a simulated cloud."
}

// describePrograms is describeRealImages and describeSetting, for the formats that have only lines.
func describePrograms(r run.Result) []string {
	var lines []string
	for _, image := range describeRealImages(r) {
		lines = append(lines, "Real: "+image)
	}
	if setting := describeSetting(r); setting != "" {
		lines = append(lines, setting)
	}
	return lines
}

// A caveat is a list of things that limit what a result proves. It may have no items.
type caveat struct {
	Heading string
	Items   []string
}

func listCaveats(r run.Result) []caveat {
	caveats := []caveat{{unknownCallsHeading, r.UnknownCalls}}
	if r.Replay != nil {
		caveats = append(caveats, caveat{"As in the cluster", r.Replay.Faithful}, caveat{"Simulated", r.Replay.Simulated})
	}
	if r.Manifests != nil {
		caveats = append(caveats, caveat{"Placeholders", r.Manifests.Placeholders}, caveat{"Changed to run on kind", r.Manifests.Adjusted})
	}
	return caveats
}
