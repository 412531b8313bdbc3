package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
)

// Bar shows how far some work has come, on one line that it draws again at each whole percent. It is safe for concurrent use.
type Bar struct {
	To    io.Writer
	Total int

	mu          sync.Mutex
	done, shown int
}

// NewBar returns one that draws only if to is a terminal.
func NewBar(to io.Writer) *Bar {
	if !Is(to) {
		to = io.Discard
	}
	return &Bar{To: to}
}

// Start sets the total, and returns Step.
func (b *Bar) Start(total int) (step func()) {
	b.Total = total
	return b.Step
}

// Step counts one of the total.
func (b *Bar) Step() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done++
	if percent := 100 * b.done / max(b.Total, b.done); percent > b.shown {
		b.shown = percent
		_, _ = fmt.Fprintf(b.To, "\r[%-25s] %3d%%", strings.Repeat("#", percent/4), percent)
	}
}

// Clear leaves the line empty, with the cursor at its start.
func (b *Bar) Clear() {
	if b.shown > 0 {
		_, _ = fmt.Fprintf(b.To, "\r%32s\r", "")
	}
}
