package diagnose

import (
	"cmp"
	"regexp"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// ImageNotFound means that the registry does not have the image.
const ImageNotFound cause.ID = "image-not-found"

func init() {
	register(Rule{
		ID:      ImageNotFound,
		What:    "The image's tag or repository does not exist.",
		Signs:   "The pull fails because the registry answers that it has no such image.",
		Remedy:  "Automatic: the newest release of the same minor version that the registry lists, or the image that you give (--image).",
		Example: "https://github.com/stackitcloud/cloud-provider-stackit/issues/1162",
		Traits: cause.Traits{
			Rank:               cause.RankImage + 10,
			Stage:              cause.Starting,
			Supersedes:         []cause.ID{ImagePullFailed},
			PreventsContainers: true,
		},
		find:    eachClue(findImageNotFound),
		predict: eachImage(predictImageNotFound),
	})
}

var (
	pullFailure = inEvent(
		`(?i)failed to (pull|resolve) (and unpack )?(image|reference)`,
		`ErrImagePull|ImagePullBackOff|InvalidImageName|ErrImageNeverPull`,
		`Back-off pulling image`,
	).generic()
	// Docker Hub's "repository does not exist or may require authorization" could be either cause, so it is not among these.
	noSuchImage = anyOf(
		`code = NotFound|: not found`,
		`manifest unknown|name unknown|MANIFEST_UNKNOWN|NAME_UNKNOWN`,
		`manifest for \S+ not found`,
		`InvalidImageName`,
	)
	quotedImage = regexp.MustCompile(`(?:image|reference) \\?"([^"\\]+)`)
)

func findImageNotFound(_ *view, c *clue) *finding {
	if !c.shows(pullFailure) || !noSuchImage.MatchString(c.text) {
		return nil
	}
	return absentImage(c.image())
}

func predictImageNotFound(_ *view, _ *workload, container *corev1.Container, image Image) *finding {
	if image.Exists || image.Refusal != "" {
		return nil
	}
	return absentImage(container.Image)
}

func absentImage(image string) *finding {
	return &finding{
		summary: "the registry does not have " + image,
		detail:  cause.Detail{Image: image},
		fixes: []cause.Fix{
			{ID: cause.UseListedTag, Summary: "Use the newest tag of that minor version that the registry lists"},
			setImage("Use another image"),
		},
	}
}

func setImage(summary string) cause.Fix {
	return cause.Fix{ID: cause.SetImage, Summary: summary, Needs: "--image IMAGE"}
}

// image is the one that a clue is about. The spec knows best, if it is clear which container is meant.
func (c *clue) image() string {
	knowsContainer := c.container != "" && c.workload.Spec != nil
	quoted := quotedImage.FindStringSubmatch(c.text)
	if quoted != nil && !knowsContainer {
		return quoted[1]
	}
	return cmp.Or(c.containerSpec().Image, "its image")
}
