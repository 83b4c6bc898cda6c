package cli

import (
	"fmt"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"scopegate.io/scopegate/internal/metrics"
)

// defaultOwnNamespace is where the controller and the egress proxy are installed.
const defaultOwnNamespace = "scopegate-system"

// loadServerConfig finds the cluster of the controller or the proxy. flags are those that could name one.
func loadServerConfig(kubeconfig, flags string) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = kubeconfig
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{}).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("no cluster is configured; pass %s, set $KUBECONFIG or run in a Pod", flags)
	} else if err != nil {
		return nil, fmt.Errorf("load the kubeconfig: %w", err)
	}
	return config, nil
}

// publishBuild returns this build, and shows it among the metrics.
func publishBuild() build {
	b := thisBuild()
	metrics.SetBuild(b.Version, b.Commit, b.GoVersion)
	return b
}
