package store

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

// way answers with its name.
type way struct {
	name string
	cost time.Duration
	err  error
}

func (w *way) read(ctx context.Context, _ string) (string, error) {
	select {
	case <-time.After(w.cost):
		return w.name, w.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func TestReadsFollowTheQuickerWayAsItChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		direct, shortcut := &way{name: "direct", cost: 30 * time.Millisecond}, &way{name: "shortcut"}
		read := quickerOf(direct.read, shortcut.read)
		for _, phase := range []struct {
			name string
			cost time.Duration
			err  error
			want string
		}{
			{name: "quick", cost: 3 * time.Millisecond, want: "shortcut"},
			{name: "slow", cost: 100 * time.Millisecond, want: "direct"},
			{name: "quick again", cost: 3 * time.Millisecond, want: "shortcut"},
			{name: "stalled", cost: time.Hour, want: "direct"},
			{name: "failing at once", err: errors.New("too many requests"), want: "direct"},
			{name: "mended", cost: 3 * time.Millisecond, want: "shortcut"},
		} {
			shortcut.cost, shortcut.err = phase.cost, phase.err
			const reads = 2000
			answers, start := map[string]int{}, time.Now()
			for range reads {
				ctx, cancel := context.WithTimeout(t.Context(), readTimeout)
				answer, err := read(ctx, "acme")
				cancel()
				if err != nil {
					t.Fatalf("with a shortcut that is %s: %v", phase.name, err)
				}
				answers[answer]++
			}
			if each := time.Since(start) / reads; answers[phase.want] < reads*9/10 || each > direct.cost*3/2 {
				t.Errorf("with a shortcut that is %s: got %v at %v each, want nine in ten %s", phase.name, answers, each, phase.want)
			}
		}
	})
}

func TestAReadFailsOnlyWhenBothWaysDo(t *testing.T) {
	refused := errors.New("connection refused")
	for _, want := range []error{nil, refused} {
		read := quickerOf((&way{err: refused}).read, (&way{err: want}).read)
		for range 3 {
			if _, err := read(t.Context(), "acme"); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
	}
}
