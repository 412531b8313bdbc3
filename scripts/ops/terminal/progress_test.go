package terminal

import (
	"strings"
	"testing"
)

func TestABarIsDrawnOnceForEachPercentAndOnlyOnATerminal(t *testing.T) {
	var drawn, piped strings.Builder
	for _, bar := range []*Bar{{To: &drawn, Total: 1000}, NewBar(&piped)} {
		for range 1003 {
			bar.Step()
		}
		bar.Clear()
	}
	lines := strings.Split(drawn.String(), "\r")
	if len(lines) != 103 || lines[50] != "[############             ]  50%" || lines[101] != strings.Repeat(" ", len(lines[100])) || piped.Len() > 0 {
		t.Errorf("drew %q, and in a pipe %q", lines, piped.String())
	}
}
