// Package docs tests the manual: its commands, manifests and links, and that it names every metric, alert, value and reason.
package docs
