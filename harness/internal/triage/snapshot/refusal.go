package snapshot

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/kubernetes"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
)

const (
	// Saved snapshots hold these words, and RefusalOf reads them back.
	refusedEnding = ": this user may not list them"
	outside       = " outside the namespaces "

	// startPatience is short, since a server may serve well and never call itself ready.
	startPatience = 5 * time.Second
)

// awaitStart waits out an API server that has just started, and refuses everyone until it has read its roles.
func awaitStart(ctx context.Context, client kubernetes.Interface) {
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	_ = kube.Await(ctx, "the API server", func(ctx context.Context) error { // Ready or not, its next answer counts.
		err := core(client).Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
		if apierrors.IsNotFound(err) { // A proxy need not pass it on.
			return nil
		}
		return err
	})
}

// Refused notes that a resource could be listed only in some namespaces, or in none.
func (s *Snapshot) Refused(resource Resource, allowed []string) {
	what := resource.Name
	if len(allowed) > 0 {
		what += outside + fmt.Sprint(allowed)
	}
	s.Unseen = append(s.Unseen, what+refusedEnding)
	s.Whole = s.Whole && !resource.workload
}

// RefusalOf returns the note that objects of a kind could not be listed in a namespace, or "".
func (s *Snapshot) RefusalOf(kind, namespace string) string {
	for _, note := range s.Unseen {
		what, refused := strings.CutSuffix(note, refusedEnding)
		resource, allowed, _ := strings.Cut(what, outside)
		if refused && resource == strings.ToLower(kind)+"s" && !slices.Contains(strings.Fields(strings.Trim(allowed, "[]")), namespace) {
			return note
		}
	}
	return ""
}
