package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// shippedRBAC is what manifests allow one workload.
type shippedRBAC struct {
	*view
	w       *workload
	account object.Ref
	grants  podrefs.Grants
}

func predictRBACDenied(v *view, w *workload) []*finding {
	program := programOf(w)
	if program.HasKubeconfig || !w.IsCCM() || mayOnlyShareImage(w) {
		return nil
	}
	account := podrefs.Account(w.Ref.Namespace, w.Spec)
	r := shippedRBAC{view: v, w: w, account: account, grants: v.install.manifests.Grants(account)}
	unmet := r.grants.Unmet(program.Needs())

	found := asList(r.outdatedFinding(unmet))
	for _, stray := range r.strays(unmet) {
		found = append(found, r.strayFinding(stray))
		unmet = slices.DeleteFunc(unmet, func(need podrefs.Need) bool { return stray.Allows(need.Permission) })
	}
	var serious, lesser, absent []podrefs.Need
	for _, need := range unmet {
		switch {
		case r.isJudged(need) && concernsNodes(need):
			serious = append(serious, r.withDoubts(need))
		case r.isJudged(need) && !need.IsForPort():
			lesser = append(lesser, need)
		case concernsNodes(need):
			absent = append(absent, need)
		}
	}
	if len(serious) == 1 && serious[0].IsForPort() && !r.triesToAllowLookup() {
		// Too many providers skip the lookup for this to be worth a warning by itself.
		found = append(found, r.note("%s may not %s, so %s", account, describeNeeds(serious), serious[0].Without))
	} else {
		found = append(found, r.roleFindings(serious)...)
	}
	if len(absent) > 0 {
		found = append(found, r.note("nothing in these files lets %s %s", account, describeNeeds(absent)))
	}
	if len(lesser) > 0 {
		found = append(found, r.note("no node waits for it, but %s may not %s", account, describeNeeds(lesser)))
	}
	return found
}

// mayOnlyShareImage reports whether nothing but its image makes a workload a CCM. Some providers put a volume driver in that image too.
func mayOnlyShareImage(w *workload) bool {
	isCloudFlag := func(flag string) bool { return flag == "cloud-provider" || flag == "cloud-config" }
	hasCloudFlag := slices.ContainsFunc(podflags.Flags(w.MainContainer()), isCloudFlag)
	hasCloudName := strings.Contains(w.Ref.Name, "cloud") || strings.Contains(w.Ref.Name, "ccm")
	return !hasCloudFlag && !hasCloudName
}

// triesToAllowLookup reports whether the files bind the role that is made for the lookup, though in a namespace that lacks it.
func (r shippedRBAC) triesToAllowLookup() bool {
	return slices.ContainsFunc(r.grants.Bindings, func(b podrefs.Binding) bool { return b.Role.Name == podrefs.AuthenticationReaderRole })
}

func describeNeeds(needs []podrefs.Need) string { return podrefs.Describe(podrefs.Permissions(needs)) }

func concernsNodes(need podrefs.Need) bool { return need.Harm != podrefs.Spoils }

func (r shippedRBAC) note(format string, args ...any) *finding {
	detail := cause.Detail{Field: r.w.Ref.InPodSpec("serviceAccountName")}
	return &finding{summary: fmt.Sprintf(format, args...), detail: detail, note: true}
}

// isJudged reports whether the files show all that the account will be allowed where a need lies.
func (r shippedRBAC) isJudged(need podrefs.Need) bool {
	return slices.ContainsFunc(r.grants.Bindings, r.isMainBinding) && !r.grants.MayAllowMore(need.Namespace)
}

// isMainBinding tells the binding of a CCM's role from one for a side job, such as its metrics, which may be shipped apart.
func (r shippedRBAC) isMainBinding(b podrefs.Binding) bool {
	if !b.Names(r.account) {
		return false
	}
	return b.Mentions(podrefs.Nodes) || (b.ReachesInto("") && b.Mentions("services", podrefs.Leases))
}

// withDoubts lowers the harm of a need that the program may not have after all.
func (r shippedRBAC) withDoubts(need podrefs.Need) podrefs.Need {
	if doubt := r.doubtAbout(need); doubt != "" && need.Harm == podrefs.Blocks {
		need.Harm = podrefs.Endangers
		need.Without += ", unless " + doubt
	}
	return need
}

func (r shippedRBAC) doubtAbout(need podrefs.Need) string {
	may := func(verb, resource string) bool {
		return len(r.grants.Refused(podrefs.Permission{Resource: resource, Verbs: []string{verb}, Namespace: need.Namespace})) == 0
	}
	container := r.w.MainContainer()
	isAboutNodes := need.Resource == podrefs.Nodes
	isOtherProgram := isOwnDesign(r.w) || r.w.Role == workloads.NodeManager
	mayBeOld := r.install.Library.IsZero()
	_, namesLockKind := podflags.Value(container, "leader-elect-resource-lock")
	_, namesLock := podflags.Value(container, "leader-elect-resource-name")
	isLease := need.Resource == podrefs.Leases
	isNamedByFlag := isLease && namesLock
	hasOtherName := need.Name != "" && len(r.grants.Refused(need.Permission)) == 0
	lease := object.Ref{Kind: "Lease", Namespace: need.Namespace, Name: programOf(r.w).Lock.Name}

	switch {
	case isOtherProgram && (!isAboutNodes || may("patch", podrefs.Nodes)):
		return "it works otherwise than k8s.io/cloud-provider"
	case !isAboutNodes && r.mayHideFlags():
		return "it has flags that these files do not show"
	case hasOtherName && !isNamedByFlag:
		return "its code chooses another name"
	case isLease && mayBeOld && !namesLockKind && may("update", podrefs.Endpoints):
		return "it is so old that it locks an Endpoints object"
	case need.Resource == podrefs.Tokens && mayBeOld && may("watch", "secrets"):
		return "it is so old that it reads tokens from Secrets"
	case isLease && need.Name == "" && r.install.manifests[lease] != nil:
		return "the lease in these files is never deleted"
	}
	return ""
}

// mayHideFlags reports whether an entrypoint or a variable may turn the election or the controllers' accounts on or off.
func (r shippedRBAC) mayHideFlags() bool {
	container := r.w.MainContainer()
	hides := func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		matters := strings.HasPrefix(name, "--leader-elect") || name == "--use-service-account-credentials" || name == "--controllers"
		return strings.HasPrefix(word, "$") || (matters && strings.Contains(word, "$"))
	}
	return len(podflags.Flags(container)) == 0 || slices.ContainsFunc(podflags.Words(container), hides)
}
