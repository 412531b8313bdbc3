package bench_test

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/tact-notify/tact/shared/event"
)

// firstRelease is the commit that the simulator's speed is compared with.
const firstRelease = "389afb0bb633cd7e18f901167f17b19a79ffc3d9"

func scoreSimulator(tb testing.TB, card *scorecard) {
	const rounds = 5
	tact, released, day := buildProgram(tb, "scripts/tact"), buildFirstRelease(tb), writeReplayDay(tb, 10_000)
	var now, then []simulation
	var speeds, thrift []float64
	for range rounds {
		a, b := simulateFile(tb, tact, day), simulateFile(tb, released, day)
		if !slices.Equal(a.outcomes, b.outcomes) {
			tb.Fatal("the two releases give different outcomes")
		}
		now, then, speeds, thrift = append(now, a), append(then, b), append(speeds, b.wall/a.wall), append(thrift, b.cpu/a.cpu)
	}
	middle := func(all []simulation) simulation {
		return slices.SortedFunc(slices.Values(all), func(a, b simulation) int { return cmp.Compare(a.wall, b.wall) })[rounds/2]
	}
	short, long := middle(now), simulateFile(tb, tact, writeReplayDay(tb, 100_000))
	if len(short.outcomes) != 10_000 || len(long.outcomes) != 100_000 {
		tb.Fatalf("there are %d and %d outcomes", len(short.outcomes), len(long.outcomes))
	}
	card.table(fmt.Sprintf("tact simulate, on %d cores", runtime.GOMAXPROCS(0)), "Wall, s", "CPU, s", "Peak, MB", "Ratio")
	card.row(append(middle(then).cells("10,000 candidates, first release"), "")...)
	speed := medianOf(speeds)
	card.row(append(short.cells("10,000 candidates"), judgedCell(tb, "simulate's speed", fmt.Sprintf("%.2f times as fast (>= 1.5), %.2f by CPU", speed, medianOf(thrift)), speed >= 1.5))...)
	card.row(append(long.cells("100,000 candidates"), cellAtMost(tb, "growth of simulate's time", "%.1f times the CPU", long.cpu/short.cpu, 13))...)
	cellAtMost(tb, "simulate's memory", "%.0f", long.peakMB, 1000)
}

func buildFirstRelease(tb testing.TB) string {
	dir := tb.TempDir()
	cmd := exec.CommandContext(tb.Context(), "sh", "-c", `git -C ../../.. archive "$1" | tar -x -C "$2"`, "sh", firstRelease, dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("this needs a clone with its history: %v\n%s", err, out)
	}
	goOutput(tb, "build", "-C", dir, "-trimpath", "-o", "tact", "./scripts/tact")
	return filepath.Join(dir, "tact")
}

// simulation is one run of tact simulate. Its times are in seconds.
type simulation struct {
	wall, cpu, peakMB float64
	// outcomes has a hash of each row.
	outcomes []uint32
}

func (s simulation) cells(name string) []string {
	return []string{name, fmt.Sprintf("%.1f", s.wall), fmt.Sprintf("%.1f", s.cpu), fmt.Sprintf("%.0f", s.peakMB)}
}

func simulateFile(tb testing.TB, tact, path string) simulation {
	cmd := exec.CommandContext(tb.Context(), tact, "simulate", path, "--json")
	cmd.Env, cmd.Stderr = []string{"AWS_EC2_METADATA_DISABLED=true"}, os.Stderr
	start := time.Now()
	out, err := cmd.Output()
	stopOn(tb, err)
	state := cmd.ProcessState
	s := simulation{
		wall: time.Since(start).Seconds(), cpu: (state.UserTime() + state.SystemTime()).Seconds(),
		peakMB: float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
	}
	for line := range bytes.Lines(out) {
		if !bytes.HasPrefix(line, []byte(`{"summary"`)) {
			s.outcomes = append(s.outcomes, crc32.ChecksumIEEE(line))
		}
	}
	return s
}

// writeReplayDay writes five requests for each person, one event each, spread over
// a day and four zones, so that some are sent, some deferred and some capped.
func writeReplayDay(tb testing.TB, candidates int) (path string) {
	file, err := os.Create(filepath.Join(tb.TempDir(), "day.jsonl"))
	stopOn(tb, err)
	write := func(at time.Time, detailType string, detail eventDetail) {
		_, err := fmt.Fprintf(file, "%s\n", encodeOrStop(tb, eventDetail{"time": at, "detail-type": detailType, "detail": detail}))
		stopOn(tb, err)
	}
	zones := []string{"America/Los_Angeles", "America/New_York", "Europe/London", "Asia/Shanghai"}
	start, people := time.Date(2026, time.September, 7, 0, 0, 0, 0, time.UTC), candidates/5
	for i := range people {
		write(start, event.TypeUserUpdated, typicalProfile(i, "email", zones[i%len(zones)]))
	}
	for i := range candidates {
		at := start.Add(24 * time.Hour / time.Duration(candidates) * time.Duration(i)).Truncate(time.Second)
		write(at, event.TypeNotificationRequested, typicalRequest(i, "to", typicalUser(i%people)))
	}
	stopOn(tb, file.Close())
	return file.Name()
}
