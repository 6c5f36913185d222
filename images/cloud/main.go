// Command cloud serves what a cluster needs from outside: the simulated cloud's API, a registry that
// answers for every image host, and a name server that forwards nothing. It runs on a node, because
// nodes cannot reach the host on every engine.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/miekg/dns"
)

// config is what the cloud holds when it starts.
type config struct {
	Provider  string            `json:"provider"`
	API       string            `json:"api"` // the real cloud's API that it speaks too, if any
	Token     string            `json:"token"`
	Instances map[string]string `json:"instances"` // name to internal address
	Hosts     map[string]string `json:"hosts"`     // name to address
	// Network is the name of the private network that has every instance, in an API where one is optional.
	Network string `json:"network"`
	// RefusedSignIns is how many sign-ins fail before the first that works.
	RefusedSignIns int           `json:"refusedSignIns"`
	SignInDelay    time.Duration `json:"signInDelay"`
	Faults         []fault       `json:"faults"`
}

func main() {
	configFile := flag.String("config", "", "JSON file of the provider, its token, instances and host names")
	apiAddress := flag.String("api", "", "address of the cloud's API")
	adapterAddress := flag.String("adapter", "", "address of the real cloud's API, if the configuration names one")
	dnsAddress := flag.String("dns", "", "address of the name server")
	controlAddress := flag.String("control", "", "address of the registry, /state and /faults")
	blobs := flag.String("blobs", os.TempDir(), "folder for the layers of images, which survive a restart, unlike their tags")
	flag.Parse()

	content, err := os.ReadFile(*configFile)
	if err != nil {
		log.Fatal(err)
	}
	var c config
	if err := json.Unmarshal(content, &c); err != nil {
		log.Fatal(err)
	}
	cloud := newCloud(c)
	control := http.NewServeMux()
	control.Handle("/v2/", newRegistry(*blobs))
	control.HandleFunc("GET /state", cloud.serveState)
	control.HandleFunc("DELETE /faults/{kind}", cloud.locked(cloud.endFaults))

	// The control port opens last, so that an answer there means that everything listens.
	queries, err := net.ListenPacket("udp", *dnsAddress) //nolint:noctx // Listens for the life of the process.
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatal(dns.ActivateAndServe(nil, queries, hosts(c.Hosts))) }()
	cloud.whenReachable(func() {
		serve(listen(*apiAddress), cloud.api())
		if a, speaksRealAPI := adapters[c.API]; speaksRealAPI {
			listener, err := a.secure(listen(*adapterAddress))
			if err != nil {
				log.Fatal(err)
			}
			serve(listener, a.handler(cloud))
		}
	})
	serve(listen(*controlAddress), control)
	select {}
}

func listen(address string) net.Listener {
	listener, err := net.Listen("tcp", address) //nolint:noctx // Listens for the life of the process.
	if err != nil {
		log.Fatal(err)
	}
	return listener
}

func serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go func() { log.Fatal(server.Serve(listener)) }()
}
