package store

import (
	"context"
	"time"

	"k8s.io/utils/lru"
)

const (
	// shortcutPatience leaves most of readTimeout to the direct read.
	shortcutPatience = readTimeout / 4
	// A way that is passed over loses 1/forgiveness of its last time. The slower it was, the later it is tried again.
	forgiveness = 32
	// timedKeys bounds memory, since requests choose the keys.
	timedKeys = 256
)

// quickerOf reads by whichever of two ways was last the quicker for the key, and by the other if
// that fails. Both must give the same answer.
func quickerOf[K comparable, V any](direct, shortcut func(context.Context, K) (V, error)) func(context.Context, K) (V, error) {
	ways := [2]func(context.Context, K) (V, error){direct, func(ctx context.Context, key K) (V, error) {
		brief, cancel := context.WithTimeout(ctx, shortcutPatience)
		defer cancel()
		return shortcut(brief, key)
	}}
	timed := lru.New(timedKeys)
	return func(ctx context.Context, key K) (value V, err error) {
		remembered, _ := timed.Get(key)
		took, _ := remembered.([2]time.Duration) // Zero stands for untried.
		first, second := 0, 1
		if took[second] < took[first] {
			first, second = second, first
		}
		took[second] -= took[second] / forgiveness
		for _, way := range []int{first, second} {
			start := time.Now()
			if value, err = ways[way](ctx, key); err == nil {
				took[way] = time.Since(start)
				break
			}
			took[way] = readTimeout
		}
		timed.Add(key, took)
		return value, err
	}
}
