package cli_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// A planter makes secrets up, and notes where it put each.
type planter struct {
	random *rand.Rand
	places map[string]string
	// echoes are credentials that a log repeats with nothing to tell them by.
	echoes []string
}

func newPlanter(seed uint64) *planter {
	return &planter{random: rand.New(rand.NewPCG(seed, 0)), places: map[string]string{}}
}

func (p *planter) draw(place string, length int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	secret := make([]byte, length)
	for i := range secret {
		secret[i] = alphabet[p.random.IntN(len(alphabet))]
	}
	secret[1+p.random.IntN(length-1)] = '7'
	p.places[string(secret[:length/2+4])], p.places[string(secret[length/2-4:])] = place, place // A part is a leak too.
	return string(secret)
}

func (p *planter) secret(place string) string { return p.draw(place, 10+p.random.IntN(30)) }

// word makes a password up that has nothing random about it, as people choose them.
func (p *planter) word(place string) string {
	const consonants, vowels, syllables = "bdgklmnprstvz", "aeiou", 5
	var word []byte
	for range syllables {
		word = append(word, consonants[p.random.IntN(len(consonants))], vowels[p.random.IntN(len(vowels))])
	}
	p.places[string(word)] = place
	return string(word)
}

// plain is fill with such passwords.
func (p *planter) plain(form string) string {
	text := form
	for strings.Contains(text, "§") {
		text = strings.Replace(text, "§", p.word(form), 1)
	}
	return text
}

// pin is a short number under a password's name. The name is noted with it, since the digits alone may be anything.
func (p *planter) pin() string {
	pin := fmt.Sprint("password=", 10000+p.random.IntN(90000))
	p.places[pin] = "a short number"
	return pin
}

func (p *planter) uuid(place string) string {
	hex := fmt.Sprintf("%016x%016x", p.random.Uint64(), p.random.Uint64())
	uuid := strings.Join([]string{hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:]}, "-")
	p.places[uuid[:18]] = place
	return uuid
}

// wrapped is a token that a terminal has broken in two.
func (p *planter) wrapped() string {
	const width = 80
	line := strings.Repeat("-", 45+p.random.IntN(10)) + " ZORK_TOKEN=" + p.draw("a wrapped token", 36)
	p.places[line[width:]] = "the rest of a wrapped token"
	return line[:width] + "\n" + line[width:]
}

// accounts returns what only --anonymize has to replace, in a message.
func (p *planter) accounts() (message string, ids []string) {
	anonymous := newPlanter(p.random.Uint64())
	account := fmt.Sprint(100_000_000_000 + p.random.Int64N(900_000_000_000))
	subscription, project, mailbox := anonymous.uuid(""), anonymous.word(""), anonymous.word("")
	message = fmt.Sprintf(" arn:aws:iam::%s:root /subscriptions/%s/x projects/%s/zones/a %s@corp.test", account, subscription,
		project, mailbox)
	return message, []string{account, subscription, project, mailbox}
}

// paste is what a reporter writes around the evidence. A log repeats the password that a command in it prints.
func (p *planter) paste() []byte {
	decoded := p.word("a decoded Secret")
	p.echoes = append(p.echoes, decoded)
	return []byte(strings.Join([]string{
		p.plain("It fails, though § works in the console."),
		p.plain("helm install ccm zork/ccm --set login=§"),
		"```", p.plain("env:\n  ZORK_TOKEN:\n    value: §\n  ZORK_LOGIN: §"), "```",
		"```", p.plain("[Global]\r\npassword=§ § §\r\nlogin = §"), "```",
		"$ kubectl get secret zork -o jsonpath='{.data.a}' | base64 -d", decoded,
		p.wrapped(),
	}, "\n"))
}

// fill puts a new secret in place of each §.
func (p *planter) fill(form string) string {
	text := form
	for strings.Contains(text, "§") {
		text = strings.Replace(text, "§", p.secret(form), 1)
	}
	return text
}

// echoed is fill for a credential that will turn up elsewhere too.
func (p *planter) echoed(place, form string) string {
	secret := p.secret(place)
	encoded := base64.StdEncoding.EncodeToString([]byte(secret))
	p.places[encoded] = place + ", in base64"
	p.echoes = append(p.echoes, secret, encoded)
	return strings.Replace(form, "§", secret, 1)
}

func (p *planter) privateKey(separator string) string {
	const label = " PRIVATE" + " KEY-----"
	return strings.Join([]string{"-----BEGIN" + label, p.draw("a key", 64), p.draw("a key", 64), p.draw("a key", 20), "-----END" + label}, separator)
}

// prose has credentials in the forms that programs print them in, in an order that decides which a report cuts.
func (p *planter) prose() string {
	wrapped := base64.StdEncoding.EncodeToString([]byte(p.privateKey("\n")))
	p.places[wrapped[60:90]] = "a key in base64"
	parts := append([]string{
		p.privateKey(`\n`), wrapped, "ey" + "J" + p.draw("a JWT", 20) + "." + p.draw("a JWT", 40) + "." + p.draw("a JWT", 43), "gh" + "p_" + p.draw("a token", 36),
	}, p.echoes...)
	for _, form := range []string{
		`--token=§`, `--api-key §`, `FLAG:--password="§"`, `password=§`, `{"clientSecret":"§"}`, `{\"token\":\"§\"}`, `{Zone:a Password:§}`, `secretKey: §,`,
		`postgres://me:§@db/x`, `/v1?a=b&access_token=§`, `Authorization: Bearer §`, `Authorization: Basic §`, `bearer §`,
	} {
		parts = append(parts, p.fill(form))
	}
	for _, form := range []string{`password=§ § §,`, `http://§:§@proxy:3128`, `§:§@proxy.test`, `run -p §`,
		`invalid port ":§" after host`} {
		parts = append(parts, p.plain(form))
	}
	parts = append(parts, p.pin()+",", "refused "+p.draw("a bare token", 64), "me@pve!ccm="+p.uuid("Proxmox's token"))
	p.random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	return " " + strings.Join(parts, " ")
}

func (p *planter) annotate(meta *metav1.ObjectMeta) {
	metav1.SetMetaDataAnnotation(meta, corev1.LastAppliedConfigAnnotation, p.fill(`{"env":[{"name":"A","value":"§"}]}`))
	metav1.SetMetaDataAnnotation(meta, "example.test/note", p.secret("an annotation"))
	metav1.SetMetaDataLabel(meta, "example.test/token", p.secret("a label"))
}

func (p *planter) inSpec(spec *corev1.PodSpec) {
	c := &spec.Containers[0]
	c.Env = append(c.Env,
		corev1.EnvVar{Name: "ORDINARY", Value: p.secret("an ordinary variable")}, corev1.EnvVar{Name: "API_TOKEN", Value: p.echoed("a variable", "§")},
		corev1.EnvVar{Name: "A", Value: p.echoed("an expanded variable", "§")}, corev1.EnvVar{Name: "PROXY", Value: p.echoed("a proxy", "http://me:§@proxy:3128")})
	c.Args = append(c.Args, p.echoed("a flag", "--token=§"), "--password", p.echoed("a flag's next word", "§"), "--client-secret=$(A)", p.fill("--endpoint=https://me:§@api.test"))
	proxyPassword := p.word("the start of a proxy's password")
	p.echoes = append(p.echoes, proxyPassword)
	c.Env = append(c.Env, corev1.EnvVar{Name: "HTTPS_PROXY", Value: "http://me:" + proxyPassword + "#x@proxy:3128"})
	c.Args = append(c.Args, "-p", p.word("a one-letter flag"), p.plain("-k=§"), p.plain("--upstream=§:§@proxy"))
	c.StartupProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{
		Path: p.fill("/healthz?token=§"), HTTPHeaders: []corev1.HTTPHeader{{Name: "X-Custom", Value: p.secret("a header")}},
	}}}
	c.Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{"logout", "--token", p.secret("a hook")}}}}
	spec.InitContainers = append(spec.InitContainers, corev1.Container{
		Name: "setup", Image: c.Image, Command: []string{"sh", "-c", p.fill("export DB_PASSWORD='§'\nlogin --api-key § \\\n  --token \"§\"")},
	})
	spec.Volumes = append(spec.Volumes,
		corev1.Volume{Name: "flex", VolumeSource: corev1.VolumeSource{FlexVolume: &corev1.FlexVolumeSource{Options: map[string]string{"password": p.secret("flexVolume")}}}},
		corev1.Volume{Name: "csi", VolumeSource: corev1.VolumeSource{CSI: &corev1.CSIVolumeSource{VolumeAttributes: map[string]string{
			"accessKey": p.secret("CSI"), p.fill("s3://me:§@bucket"): "a map's key",
		}}}})
}

// plant puts secrets all over s, and returns a Secret and a ConfigMap to go with it.
func (p *planter) plant(s *snapshot.Snapshot) []byte {
	escaped := p.secret("a Secret, in a URL") + "/+ &"
	p.echoes = append(p.echoes, url.QueryEscape(escaped))
	meta := metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "planted"}
	configs, _ := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": []any{
		corev1.Secret{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: meta, Data: map[string][]byte{
			"a": []byte(p.echoed("a Secret", "§")), "b": []byte(escaped), "cloud.conf": []byte(p.echoed("a Secret's file", "[Global]\npassword = §\n")),
		}},
		corev1.ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: meta, Data: map[string]string{
			"plain": p.secret("a ConfigMap"), "token": p.echoed("a ConfigMap's token", "§"),
		}},
	}})
	for _, node := range s.Nodes {
		p.annotate(&node.ObjectMeta)
		node.Annotations["k3s.io/node-args"] = p.echoed("node-args", `["server","--token","§"]`)
		node.Annotations["k3s.io/node-env"] = p.echoed("node-env", `{"K3S_TOKEN":"§"}`)
	}
	for _, d := range s.Deployments {
		p.annotate(&d.ObjectMeta)
		p.inSpec(&d.Spec.Template.Spec)
	}
	for _, d := range s.DaemonSets {
		p.inSpec(&d.Spec.Template.Spec)
	}
	for _, pod := range s.Pods {
		p.annotate(&pod.ObjectMeta)
		if diagnose.Suspects()(pod) {
			p.inSpec(&pod.Spec)
		} else {
			c := &pod.Spec.Containers[0]
			c.Env = append(c.Env, corev1.EnvVar{Name: "DB_PASSWORD", Value: p.echoed("a bystander's variable", "§")})
		}
	}
	p.inText(s)
	return configs
}

func (p *planter) inText(s *snapshot.Snapshot) {
	for _, pod := range s.Pods {
		for _, status := range pod.Status.ContainerStatuses {
			if end := status.LastTerminationState.Terminated; end != nil {
				end.Message += p.prose()
			}
		}
	}
	for _, event := range s.Events {
		event.Message += p.prose()
	}
	for i, log := range s.Logs {
		lines := strings.Split(log.Text, "\n")
		for j, line := range lines {
			if strings.HasPrefix(line, "E") || strings.HasPrefix(line, "F") || strings.HasPrefix(line, "panic") {
				lines[j] += p.prose()
			}
		}
		s.Logs[i].Text = p.privateKey("\n") + "\n" + p.wrapped() + "\n" + strings.Join(lines, "\n")
	}
	s.Lines = append(strings.Split(p.privateKey("\n"), "\n"), p.fill("  password: §"), p.prose())
	s.Unseen = append(s.Unseen, "the log of a pod:"+p.prose())
}
