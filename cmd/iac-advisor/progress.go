package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// A run that is over within progressDelay shows no progress.
const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
)

// progress keeps one line up to date on a terminal's standard error.
type progress struct {
	lock           sync.Mutex
	done, total    int
	shown, stopped bool
	started        time.Time
}

func startProgress() *progress {
	p := &progress{started: time.Now()}
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		time.AfterFunc(progressDelay, p.draw)
	}
	return p
}

func (p *progress) update(done, total int) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.done, p.total = done, total
}

func (p *progress) draw() {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.stopped {
		return
	}
	text := "evaluating"
	if p.total > 0 {
		text = fmt.Sprintf("evaluated %d of %d projects", p.done, p.total)
	}
	fmt.Fprintf(os.Stderr, "\r\x1b[K%s (%s)", text, time.Since(p.started).Truncate(time.Second))
	p.shown = true
	time.AfterFunc(progressInterval, p.draw)
}

func (p *progress) stop() {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.stopped = true
	if p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
