package main

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// stackit speaks version 2 of STACKIT's IaaS API. Its handlers run with the cloud's lock held.
type stackit struct {
	cloud   *cloud
	created time.Time
}

// Every server is of one type, and runs in one zone and one network of one project.
const (
	stackitPrefix      = "stackit://"
	stackitProject     = "00000000-0000-4000-8000-000000000001"
	stackitNetwork     = "00000000-0000-4000-8000-000000000002"
	stackitRegion      = "eu01"
	stackitZone        = "eu01-1"
	stackitMachineType = "t1.1"
)

var stackitUUID = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

func newStackitProviderID() string {
	return stackitPrefix + fmt.Sprintf("%s-%s-4%s-8%s-%s", randomHex(8), randomHex(4), randomHex(3), randomHex(3), randomHex(12))
}

func newStackit(c *cloud) http.Handler {
	const servers = "/v2/projects/{project}/regions/{region}/servers"
	s := &stackit{cloud: c, created: time.Now().UTC().Truncate(time.Second)}
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+servers, s.checked(s.listServers))
	routes.HandleFunc("GET "+servers+"/{id}", s.checked(s.getServer))
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { s.refuseUnknown(w, r.Method+" "+r.URL.Path) })

	return c.locked(func(w http.ResponseWriter, r *http.Request) {
		// The controller puts this id into its errors.
		w.Header().Set("X-Request-Id", "req-"+randomHex(32))
		token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !isBearer || !c.accepts(token) {
			stackitError(w, http.StatusUnauthorized, "Unauthorized")
			return
		}
		routes.ServeHTTP(w, r)
	})
}

// checked lets a call through if its project and its parameters are sound.
func (s *stackit) checked(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// To pass over a filter would give a wrong answer that looks right.
		for parameter := range r.URL.Query() {
			if parameter != "details" {
				s.refuseUnknown(w, r.Method+" "+r.URL.Path+"?"+parameter)
				return
			}
		}
		details := cmp.Or(r.URL.Query().Get("details"), "false")
		switch {
		case !stackitUUID.MatchString(r.PathValue("project")):
			stackitError(w, http.StatusBadRequest, "invalid uuid")
		case r.PathValue("project") != stackitProject:
			stackitError(w, http.StatusNotFound, "project not found")
		case details != "true" && details != "false":
			stackitError(w, http.StatusBadRequest, "the parameter details must be true or false")
		default:
			handler(w, r)
		}
	}
}

func stackitError(w http.ResponseWriter, status int, message string) {
	replyWithStatus(w, status, map[string]any{"code": status, "msg": message})
}

// refuseUnknown does not answer 404, which a client would take for an object that does not exist.
func (s *stackit) refuseUnknown(w http.ResponseWriter, call string) {
	s.cloud.noteUnknownCall(call)
	stackitError(w, http.StatusNotImplemented, "the emulated STACKIT API does not know the call "+call)
}

// stackitRefusal words a fault that refuses a lookup.
func stackitRefusal(w http.ResponseWriter, refusal fault) {
	switch refusal.Kind {
	case permissionDenied:
		stackitError(w, http.StatusForbidden, cmp.Or(refusal.Message, "Forbidden"))
	case throttled:
		stackitError(w, http.StatusTooManyRequests, cmp.Or(refusal.Message, "Too Many Requests"))
	default:
		stackitError(w, http.StatusInternalServerError, refusal.Message)
	}
}
