package tool

import (
	"errors"
	"strings"

	"scopegate.io/scopegate/gates/target"
	"scopegate.io/scopegate/gates/workload/internal/opaque"
)

// sslyzeStartTLSPorts are the ports that some versions use for a target that names none.
var sslyzeStartTLSPorts = map[string]uint16{
	"ftp": 21, "smtp": 25, "pop3": 110, "imap": 143, "ldap": 389, "rdp": 3389, "xmpp": 5222, "xmpp_server": 5269, "postgres": 5432,
}

var sslyzeGrammar = grammar{
	targets: sslyzeTargets,
	adjust: func(c *call) error {
		for _, asked := range c.values("--starttls") {
			for protocol, port := range sslyzeStartTLSPorts {
				if asked == protocol || opaque.In(asked) {
					c.defaultPorts = c.defaultPorts.Union(target.Port(port))
				}
			}
		}
		c.alsoOnHosts(c.flagEntries("--sni", "--xmpp_to"))
		return nil
	},
}

// sslyzeTargets reads host:port{address}, which connects to the address and asks for the host.
func sslyzeTargets(_ *call, text string) ([]target.Target, error) {
	server, pinned, isPinned := strings.Cut(text, "{")
	address, closed := strings.CutSuffix(pinned, "}")
	if strings.Contains(text, "/") || isPinned && !closed {
		return nil, errors.New("sslyze takes host, host:port or host:port{address}")
	}
	targets, err := hostOrWebURL(server)
	if err != nil || !isPinned {
		return targets, err
	}
	addresses, err := hostOrWebURL(address)
	if err != nil {
		return nil, err
	}
	return append(targets, targets[0].WithHost(addresses[0])), nil
}
