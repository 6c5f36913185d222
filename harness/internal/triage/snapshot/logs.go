package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/kubernetes"
)

const (
	// logLines reaches back past a CCM's usage text, which is some 300 lines and follows the error.
	logLines       = 1000
	logBytes       = 1 << 20
	requestTimeout = 15 * time.Second
	logReaders     = 8
	podsPerOwner   = 5
)

// ReadLogs fetches the current and previous logs of the suspects.
func (s *Snapshot) ReadLogs(ctx context.Context, client kubernetes.Interface, suspects Suspects) {
	logs := s.wantedLogs(suspects)
	failures := make([]error, len(logs))
	var readers errgroup.Group
	readers.SetLimit(logReaders)
	for i, log := range logs {
		readers.Go(func() error {
			logs[i].Text, failures[i] = fetchLog(ctx, client, log)
			return nil
		})
	}
	_ = readers.Wait() // Each failure is kept beside its log.
	for i, log := range logs {
		if failures[i] == nil {
			s.Logs = append(s.Logs, log)
		} else if !log.Previous { // The kubelet prunes previous logs, and any other failure shows in the current one too.
			s.Unseen = append(s.Unseen, fmt.Sprintf("the log of pod %s/%s: %v", log.Namespace, log.Pod, failures[i]))
		}
	}
}

var refusedLog = regexp.MustCompile(`(?i)forbidden|unauthorized`)

// IsLogOutOfReach reports whether a pod's log was asked for and could not be fetched.
// It is false for a log that was refused, and for one that an input just leaves out.
func (s *Snapshot) IsLogOutOfReach(pod *corev1.Pod) bool {
	subject := fmt.Sprintf("the log of pod %s/%s: ", pod.Namespace, pod.Name)
	return slices.ContainsFunc(s.Unseen, func(sentence string) bool {
		_, why, isOfPod := strings.Cut(sentence, subject)
		return isOfPod && !refusedLog.MatchString(why)
	})
}

func fetchLog(ctx context.Context, client kubernetes.Interface, log Log) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	options := &corev1.PodLogOptions{
		Container:  log.Container,
		Previous:   log.Previous,
		TailLines:  new(int64(logLines)),
		LimitBytes: new(int64(logBytes)),
	}
	result := client.CoreV1().Pods(log.Namespace).GetLogs(log.Pod, options).Do(ctx)
	text, _ := result.Raw() // Error gives the same failure, with the server's message.
	err := result.Error()
	// A proxy before the API server refuses in words of its own, and a snapshot keeps only the words.
	if apierrors.IsForbidden(err) && !refusedLog.MatchString(err.Error()) {
		err = fmt.Errorf("it is forbidden: %w", err)
	}
	return string(text), err
}

// wantedLogs takes a few pods of each owner, those that restart most first.
func (s *Snapshot) wantedLogs(suspects Suspects) []Log {
	var pods []*corev1.Pod
	for _, pod := range s.Pods {
		if pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodSucceeded && suspects(pod) {
			pods = append(pods, pod)
		}
	}
	slices.SortFunc(pods, func(a, b *corev1.Pod) int { return cmp.Or(restarts(b)-restarts(a), cmp.Compare(a.Name, b.Name)) })

	var logs []Log
	taken := map[string]int{}
	for _, pod := range pods {
		owner := pod.Namespace + "/" + cmp.Or(pod.GenerateName, pod.Name)
		taken[owner]++
		if taken[owner] > podsPerOwner {
			continue
		}
		for _, status := range ContainerStatuses(pod) {
			log := Log{Namespace: pod.Namespace, Pod: pod.Name, Container: status.Name}
			ranBefore := status.LastTerminationState.Terminated != nil
			if status.State.Waiting == nil || ranBefore {
				logs = append(logs, log)
			}
			// A container that has ended may have started again by the time that its log is asked for.
			if ranBefore || status.State.Terminated != nil {
				log.Previous = true
				logs = append(logs, log)
			}
		}
	}
	return logs
}

// ContainerStatuses returns those of a pod's init containers, and then the others.
func ContainerStatuses(pod *corev1.Pod) []corev1.ContainerStatus {
	if len(pod.Status.InitContainerStatuses) == 0 {
		return pod.Status.ContainerStatuses
	}
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

func restarts(pod *corev1.Pod) int {
	total := 0
	for _, status := range ContainerStatuses(pod) {
		total += int(status.RestartCount)
	}
	return total
}
