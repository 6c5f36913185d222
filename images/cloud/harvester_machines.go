package main

import (
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"github.com/ccm-repro/ccm-repro/images/internal/cloudapi"
)

const (
	kubevirtGroup   = "kubevirt.io"
	kubevirtVersion = kubevirtGroup + "/v1"
)

// A kubevirtResource is one of the two objects that KubeVirt has for each instance.
type kubevirtResource struct {
	plural, kind string
	// fill gives the object what only this kind has.
	fill func(*kubeObject, cloudapi.Instance)
}

var kubevirtResources = []kubevirtResource{
	{plural: "virtualmachines", kind: "VirtualMachine", fill: fillVirtualMachine},
	{plural: "virtualmachineinstances", kind: "VirtualMachineInstance", fill: fillVirtualMachineInstance},
}

type kubeObject struct {
	APIVersion string         `json:"apiVersion"`
	Kind       string         `json:"kind"`
	Metadata   kubeMetadata   `json:"metadata"`
	Spec       map[string]any `json:"spec,omitempty"`
	Status     map[string]any `json:"status,omitempty"`
}

type kubeMetadata struct {
	Name            string            `json:"name,omitempty"`
	Namespace       string            `json:"namespace,omitempty"`
	UID             string            `json:"uid,omitempty"`
	ResourceVersion string            `json:"resourceVersion"`
	Created         time.Time         `json:"creationTimestamp,omitzero"`
	Labels          map[string]string `json:"labels,omitempty"`
	Annotations     map[string]string `json:"annotations,omitempty"`
}

func (r kubevirtResource) call(verb string, request *http.Request) kubeCall {
	return kubeCall{
		verb:      verb,
		group:     kubevirtGroup,
		resource:  r.plural,
		namespace: request.PathValue("namespace"),
		name:      request.PathValue("name"),
	}
}

// find returns the instances that a call asks for, and the cloud's revision at that moment.
func (h *harvester) find(call kubeCall) (found []cloudapi.Instance, at revision, refused *kubeStatus) {
	h.cloud.mu.Lock()
	defer h.cloud.mu.Unlock()
	isInNamespace := call.namespace == "" || call.namespace == harvesterNamespace
	found, refusal := h.cloud.lookUp(func(instance cloudapi.Instance) bool {
		return isInNamespace && (call.name == "" || call.name == instance.Name)
	})
	switch {
	case refusal.Kind != "":
		refused = call.refused(refusal)
	case call.name != "" && len(found) == 0:
		refused = call.notFound()
	}
	return found, h.cloud.revision, refused
}

func (h *harvester) get(resource kubevirtResource) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		found, at, refused := h.find(resource.call("get", r))
		if refused != nil {
			refused.write(w)
			return
		}
		reply(w, h.object(resource, found[0], at))
	}
}

// getGuest answers for the guest agent, from which the controller learns the name of a virtual machine's node.
func (h *harvester) getGuest(w http.ResponseWriter, r *http.Request) {
	found, _, refused := h.find(kubeCall{
		verb:        "get",
		group:       "subresources." + kubevirtGroup,
		resource:    "virtualmachineinstances",
		subresource: "guestosinfo",
		namespace:   r.PathValue("namespace"),
		name:        r.PathValue("name"),
	})
	if refused != nil {
		refused.write(w)
		return
	}
	reply(w, map[string]string{"hostname": found[0].Name})
}

func (h *harvester) object(resource kubevirtResource, instance cloudapi.Instance, at revision) kubeObject {
	object := kubeObject{APIVersion: kubevirtVersion, Kind: resource.kind, Metadata: kubeMetadata{
		Name:            instance.Name,
		Namespace:       harvesterNamespace,
		ResourceVersion: at.String(),
		Created:         h.created,
		// The controller follows only the machines that Rancher's node driver made.
		Labels: map[string]string{"harvesterhci.io/creator": "docker-machine-driver-harvester"},
	}}
	resource.fill(&object, instance)
	return object
}

func fillVirtualMachine(object *kubeObject, instance cloudapi.Instance) {
	object.Metadata.UID = strings.TrimPrefix(instance.ProviderID, harvesterPrefix)
	object.Spec = map[string]any{"runStrategy": "RerunOnFailure"}
	object.Status = map[string]any{"created": true, "ready": true, "printableStatus": "Running"}
}

func fillVirtualMachineInstance(object *kubeObject, instance cloudapi.Instance) {
	// Its UID is not the VirtualMachine's, so a controller that takes the wrong one does not pass.
	digest := sha256.Sum256([]byte(instance.ProviderID))
	object.Metadata.UID = formatUID(digest[:])
	if instance.Placement != nil {
		object.Metadata.Annotations = map[string]string{"topology.kubernetes.io/zone": instance.Placement.Zone}
	}
	object.Spec = map[string]any{"networks": []any{harvesterNetwork("nic-1", "internal"), harvesterNetwork("nic-2", "external")}}
	object.Status = map[string]any{
		"phase":      "Running",
		"interfaces": []any{harvesterInterface("nic-1", instance.InternalIP), harvesterInterface("nic-2", instance.ExternalIP)},
	}
}

func harvesterNetwork(name, network string) map[string]any {
	return map[string]any{"name": name, "multus": map[string]string{"networkName": harvesterNamespace + "/" + network}}
}

func harvesterInterface(name, address string) map[string]any {
	if address == "" {
		return map[string]any{"name": name}
	}
	return map[string]any{"name": name, "ipAddress": address, "ipAddresses": []string{address}}
}
