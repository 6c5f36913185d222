package diagnose

import (
	"cmp"
	"regexp"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	pullFailure = kubernetesSign(`(?i)failed to (pull|resolve) (and unpack )?(image|reference)|ErrImagePull|ImagePullBackOff|InvalidImageName|ErrImageNeverPull|Back-off pulling image`).ofKnownSuspect()
	// Docker Hub's "repository does not exist or may require authorization" could be either cause.
	noSuchImage = regexp.MustCompile(`code = NotFound|: not found|manifest unknown|name unknown|MANIFEST_UNKNOWN|NAME_UNKNOWN|manifest for \S+ not found|InvalidImageName`)
	quotedImage = regexp.MustCompile(`(?:image|reference) \\?"([^"\\]+)`)
)

var imageNotFound = &Rule{
	ID:      cause.ImageNotFound,
	What:    "The image's tag or repository does not exist.",
	Signs:   "The pull fails because the registry answers that it has no such image.",
	Remedy:  "Automatic: the newest release of the same minor version that the registry lists, or the image that you give (--image).",
	Example: "https://github.com/stackitcloud/cloud-provider-stackit/issues/1162",
	stage:   starting,
	find: eachClue(func(_ *view, c *clue) *finding {
		if !c.shows(pullFailure) || !noSuchImage.MatchString(c.text) {
			return nil
		}
		return absentImage(c.image())
	}),
	foresee: eachImage(func(_ *view, _ *workload, c *corev1.Container, image Image) *finding {
		if image.Exists || image.Refusal != "" {
			return nil
		}
		return absentImage(c.Image)
	}),
}

func absentImage(image string) *finding {
	return &finding{
		summary: "the registry does not have " + image, permanent: true, detail: cause.Detail{Word: image},
		fixes: []cause.Fix{
			{ID: cause.UseListedTag, Summary: "Use the newest tag of that minor version that the registry lists"},
			setImage("Use another image"),
		},
	}
}

func setImage(summary string) cause.Fix {
	return cause.Fix{ID: cause.SetImage, Summary: summary, Needs: "--image IMAGE"}
}

// image is the one that a clue is about.
func (c *clue) image() string {
	if quoted := quotedImage.FindStringSubmatch(c.text); quoted != nil && (c.container == "" || c.of.spec == nil) {
		return quoted[1]
	}
	return cmp.Or(c.of.container(c.container).Image, "its image")
}
