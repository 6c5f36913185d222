package main

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// harvester speaks the part of a Harvester cluster's Kubernetes API that serves KubeVirt's virtual machines.
type harvester struct {
	cloud   *cloud
	created time.Time
}

const (
	harvesterPrefix = "harvester://"
	// harvesterNamespace has every virtual machine.
	harvesterNamespace = "default"
	// harvesterUser is whom the cloud's token stands for.
	harvesterUser = "system:serviceaccount:" + harvesterNamespace + ":cloud-provider"
)

// harvesterParameters leaves the selectors out. To pass over one would give a wrong answer that looks right.
var harvesterParameters = []string{
	"limit", "continue", "resourceVersion", "resourceVersionMatch", "timeout", "timeoutSeconds",
	"watch", "allowWatchBookmarks", "sendInitialEvents",
}

// newHarvesterProviderID ends in the UID of the VirtualMachine.
func newHarvesterProviderID() string {
	id := make([]byte, 16)
	rand.Read(id)
	return harvesterPrefix + formatUID(id)
}

// formatUID writes 16 bytes as a UUID of version 4.
func formatUID(id []byte) string {
	version := id[6]&0x0f | 0x40
	variant := id[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%02x%02x-%02x%02x-%x", id[:4], id[4:6], version, id[7], variant, id[9], id[10:16])
}

func newHarvester(c *cloud) http.Handler {
	h := &harvester{cloud: c, created: time.Now().UTC().Truncate(time.Second)}
	routes := http.NewServeMux()
	for path, document := range harvesterDiscovery() {
		routes.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { reply(w, document) })
	}
	const root = "GET /apis/" + kubevirtVersion
	for _, resource := range kubevirtResources {
		routes.HandleFunc(root+"/"+resource.plural, h.listOrWatch(resource))
		routes.HandleFunc(root+"/namespaces/{namespace}/"+resource.plural, h.listOrWatch(resource))
		routes.HandleFunc(root+"/namespaces/{namespace}/"+resource.plural+"/{name}", h.get(resource))
	}
	const subresources = "GET /apis/subresources." + kubevirtVersion
	routes.HandleFunc(subresources+"/namespaces/{namespace}/virtualmachineinstances/{name}/guestosinfo", h.getGuest)
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { h.refuseUnknown(w, r.Method+" "+r.URL.Path) })

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !h.isSignedIn(r) {
			failure(http.StatusUnauthorized, "Unauthorized", "Unauthorized").write(w)
			return
		}
		for parameter := range r.URL.Query() {
			if !slices.Contains(harvesterParameters, parameter) {
				h.refuseUnknown(w, r.Method+" "+r.URL.Path+"?"+parameter)
				return
			}
		}
		routes.ServeHTTP(w, r)
	})
}

func (h *harvester) isSignedIn(r *http.Request) bool {
	h.cloud.mu.Lock()
	defer h.cloud.mu.Unlock()
	token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	return isBearer && h.cloud.accepts(token)
}

// refuseUnknown does not answer 404, which a client would take for an object that does not exist.
func (h *harvester) refuseUnknown(w http.ResponseWriter, call string) {
	h.cloud.mu.Lock()
	defer h.cloud.mu.Unlock()
	h.cloud.noteUnknownCall(call)
	failure(http.StatusNotImplemented, "", "the emulated Harvester API does not know the call "+call).write(w)
}

// harvesterDiscovery has the documents from which a client learns what the API serves, by their path.
func harvesterDiscovery() map[string]any {
	version := map[string]string{"groupVersion": kubevirtVersion, "version": "v1"}
	group := map[string]any{"kind": "APIGroup", "name": kubevirtGroup, "versions": []any{version}, "preferredVersion": version}
	var resources []any
	for _, resource := range kubevirtResources {
		resources = append(resources, map[string]any{
			"name":         resource.plural,
			"singularName": strings.ToLower(resource.kind),
			"kind":         resource.kind,
			"namespaced":   true,
			"verbs":        []string{"get", "list", "watch"},
		})
	}
	return map[string]any{
		"/version":                 map[string]string{"major": "1", "minor": "27", "gitVersion": "v1.27.0"},
		"/api":                     map[string]any{"kind": "APIVersions", "versions": []string{}},
		"/apis":                    map[string]any{"kind": "APIGroupList", "apiVersion": "v1", "groups": []any{group}},
		"/apis/" + kubevirtGroup:   group,
		"/apis/" + kubevirtVersion: map[string]any{"kind": "APIResourceList", "groupVersion": kubevirtVersion, "resources": resources},
	}
}
