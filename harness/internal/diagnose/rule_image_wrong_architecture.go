package diagnose

import (
	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
)

var wrongPlatform = []sign{
	kubernetesSign(`no match for platform in manifest|no matching manifest for|no image found in (manifest list|image index) for architecture|exec format error`).ofKnownSuspect(),
	logSign(`exec format error`).ofKnownSuspect(),
}

var imageWrongArchitecture = &Rule{
	ID:      cause.ImageWrongArchitecture,
	What:    "The image is not built for the node's architecture.",
	Signs:   `The pull finds no manifest for the platform, or the container ends with "exec format error".`,
	Remedy:  "Automatic, given an image for that architecture (--image).",
	Example: "https://github.com/apache/cloudstack-kubernetes-provider/issues/80",
	stage:   starting,
	find: eachClue(func(v *view, c *clue) *finding {
		if !c.shows(wrongPlatform...) {
			return nil
		}
		platform := c.nodeName()
		if node := v.node(platform); node != nil && node.Status.NodeInfo.Architecture != "" {
			platform = node.Status.NodeInfo.Architecture
		}
		return &finding{
			summary: c.image() + " is not built for " + platform, permanent: true, detail: cause.Detail{Word: c.image()},
			fixes: []cause.Fix{setImage("Use an image that is built for " + platform)},
		}
	}),
}
