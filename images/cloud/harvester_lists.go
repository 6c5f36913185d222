package main

import (
	"cmp"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

func (h *harvester) listOrWatch(resource kubevirtResource) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if isSet(r.URL.Query(), "watch") {
			h.watch(w, r, resource)
		} else {
			h.list(w, r, resource)
		}
	}
}

func isSet(query url.Values, parameter string) bool {
	return query.Get(parameter) == "true" || query.Get(parameter) == "1"
}

// kubeCount reads a parameter that is 0 by default.
func kubeCount(query url.Values, parameter string) (int, *kubeStatus) {
	count, err := strconv.Atoi(cmp.Or(query.Get(parameter), "0"))
	if err != nil || count < 0 {
		return 0, failure(http.StatusBadRequest, "BadRequest", parameter+" must be a whole number of 0 or more")
	}
	return count, nil
}

// list replies with the page that the request asks for. An empty one has [], never null.
func (h *harvester) list(w http.ResponseWriter, r *http.Request, resource kubevirtResource) {
	found, at, refused := h.find(resource.call("list", r))
	if refused != nil {
		refused.write(w)
		return
	}
	start, end, refused := kubePage(r.URL.Query(), len(found), at)
	if refused != nil {
		refused.write(w)
		return
	}
	metadata := map[string]any{"resourceVersion": at.String()}
	if end < len(found) {
		metadata["continue"] = fmt.Sprintf("%s-%d", at, end)
		metadata["remainingItemCount"] = len(found) - end
	}
	items := []kubeObject{}
	for _, instance := range found[start:end] {
		items = append(items, h.object(resource, instance, at))
	}
	reply(w, map[string]any{"apiVersion": kubevirtVersion, "kind": resource.kind + "List", "metadata": metadata, "items": items})
}

// kubePage returns the bounds of a page in a list of some length. A token to continue with is the revision and the next index.
func kubePage(query url.Values, length int, at revision) (start, end int, refused *kubeStatus) {
	limit, refused := kubeCount(query, "limit")
	if refused != nil {
		return 0, 0, refused
	}
	version, index, _ := strings.Cut(cmp.Or(query.Get("continue"), at.String()+"-0"), "-")
	start, err := strconv.Atoi(index)
	switch {
	case err == nil && version != at.String():
		return 0, 0, failure(http.StatusGone, "Expired", "The provided continue parameter is too old to display a consistent list result.")
	case err != nil || start < 0 || start > length:
		return 0, 0, failure(http.StatusBadRequest, "BadRequest", "continue key is not valid")
	case limit == 0:
		return start, length, nil
	}
	return start, start + min(limit, length-start), nil
}

// watch keeps no history. Once the cloud has changed, it says that the client's version is too old, and an informer then lists again.
func (h *harvester) watch(w http.ResponseWriter, r *http.Request, resource kubevirtResource) {
	found, at, refused := h.find(resource.call("watch", r))
	if refused != nil {
		refused.write(w)
		return
	}
	query := r.URL.Query()
	seconds, refused := kubeCount(query, "timeoutSeconds")
	if refused != nil {
		refused.write(w)
		return
	}
	send := func(kind string, object any) { reply(w, map[string]any{"type": kind, "object": object}) }
	expire := func(version string) {
		send("ERROR", failure(http.StatusGone, "Expired", "too old resource version: "+version))
	}

	w.Header().Set("Content-Type", "application/json")
	since := cmp.Or(query.Get("resourceVersion"), "0")
	switch {
	case since == "0" || isSet(query, "sendInitialEvents"):
		for _, instance := range found {
			send("ADDED", h.object(resource, instance, at))
		}
	case since != at.String():
		expire(since)
		return
	}
	if isSet(query, "sendInitialEvents") {
		end := kubeMetadata{ResourceVersion: at.String(), Annotations: map[string]string{"k8s.io/initial-events-end": "true"}}
		send("BOOKMARK", kubeObject{APIVersion: kubevirtVersion, Kind: resource.kind, Metadata: end})
	}
	if err := http.NewResponseController(w).Flush(); err != nil {
		log.Print(err)
		return
	}

	const defaultSeconds = 30 * 60
	select {
	case <-at.outdated:
		expire(at.String())
	case <-time.After(time.Duration(cmp.Or(seconds, defaultSeconds)) * time.Second):
	case <-r.Context().Done():
	}
}
