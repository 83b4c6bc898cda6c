//go:build linux

package bench

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	pollInterval = 250 * time.Millisecond
	workTimeout  = 10 * time.Minute
)

// metricsPage is one reading of the controller's metrics.
type metricsPage string

func (p controllerProcess) readMetrics(b *testing.B) metricsPage {
	b.Helper()
	response, err := http.Get(p.metricsURL)
	must(b, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(b, err)
	return metricsPage(page)
}

// sum adds up a metric's series that have all the labels.
func (page metricsPage) sum(name string, labels ...string) (total float64) {
	for line := range strings.Lines(string(page)) {
		if strings.HasPrefix(line, name) && !slices.ContainsFunc(labels, func(label string) bool { return !strings.Contains(line, label) }) {
			value, _ := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
			total += value
		}
	}
	return total
}

func (page metricsPage) statuses(labels ...string) float64 {
	return page.sum("scopegate_finding_decisions_total", labels...)
}

// writes counts every request that is not a read, failed ones too.
func (page metricsPage) writes() float64 {
	return page.sum("rest_client_requests_total") - page.sum("rest_client_requests_total", `method="GET"`)
}

func (p controllerProcess) waitFor(b *testing.B, what string, reached func(metricsPage) bool) metricsPage {
	b.Helper()
	for start := time.Now(); time.Since(start) < workTimeout; time.Sleep(pollInterval) {
		if page := p.readMetrics(b); reached(page) {
			return page
		}
	}
	b.Fatalf("gave up waiting for %s", what)
	return ""
}

// settle waits until the queues are empty and the writes have ceased.
func (p controllerProcess) settle(b *testing.B) metricsPage {
	b.Helper()
	before := -1.0
	return p.waitFor(b, "the controller to rest", func(page metricsPage) bool {
		rests := page.sum("workqueue_depth") == 0 && page.writes() == before
		before = page.writes()
		return rests
	})
}

// pause keeps the controller off the CPU for as long as do takes.
func (p controllerProcess) pause(b *testing.B, do func()) {
	b.Helper()
	must(b, syscall.Kill(p.pid, syscall.SIGSTOP))
	defer func() { must(b, syscall.Kill(p.pid, syscall.SIGCONT)) }()
	do()
}

// kill returns once the controller's ports are free.
func (p controllerProcess) kill(b *testing.B) {
	b.Helper()
	must(b, syscall.Kill(p.pid, syscall.SIGKILL))
	for syscall.Kill(p.pid, 0) == nil {
		time.Sleep(10 * time.Millisecond)
	}
}

// The lines of /proc/PID/status for resident memory: now, without the binary's pages, and at its highest.
const (
	residentNow  = "VmRSS:"
	residentOwn  = "RssAnon:"
	residentPeak = "VmHWM:"
)

func (p controllerProcess) mebibytes(b *testing.B, field string) float64 {
	b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.pid))
	must(b, err)
	_, value, _ := strings.Cut(string(status), field)
	var kibibytes float64
	_, err = fmt.Sscan(value, &kibibytes)
	must(b, err)
	return kibibytes / 1024
}
