# Scripts that do something other than what they seem to say.

# A cd that fails.
- {image: registry.example.net/tools/kit, script: 'cd /tmp; echo payments.example.com > l; cd new; echo www.example.com >> l; nmap -iL l', reason: OutOfScope}
- {script: 'cd /cfg; cd /work; echo www.example.com > h; nmap -iL h', files: {/cfg/h: payments.example.com}, reason: OutOfScope}
- {script: 'cd /tmp; echo www.example.com > l; cd new; curl -o l https://www.example.com/l; nmap -iL /tmp/l', reason: TargetsUnknown}
- {script: 'cd /etc; cd /work; echo 192.0.2.65 www.example.com >> hosts; nmap www.example.com', reason: TargetsUnknown}
- {script: 'cd /cfg; cd /work || exit 1; echo www.example.com > h; nmap -iL h', files: {/cfg/h: payments.example.com}, reason: InScope}
- {script: 'set -e; cd /cfg; nmap -iL h', files: {/cfg/h: www.example.com}, reason: InScope}
- {script: 'mkdir -p /work/a; cd /work; echo www.example.com > h; nmap -iL /work/h', reason: InScope}
- {script: 'cd /work; echo www.example.com > h; nmap -iL h -oX r.xml', reason: InScope}
- {script: 'cd "$(mktemp -d)"; echo www.example.com >> h; nuclei -l h', reason: InScope}
- {script: 'for h in a b c d e f; do mkdir -p /out/$h; cd /out/$h; nmap -oA r $h.example.com; cd ..; done', reason: InScope}

# An echo that shells disagree on.
- {script: 'echo -e "192.0.2.64/28\n192.0.2.1" > /tmp/x; naabu -host 192.0.2.0/24 -ef /tmp/x', reason: OutOfScope}
- {script: 'echo "192.0.2.64/28\n192.0.2.1" > /tmp/x; nuclei -u 192.0.2.0/24 -eh /tmp/x', reason: OutOfScope}
- {script: 'printf "192.0.2.64/28\n192.0.2.1\n" > /tmp/x; nuclei -u 192.0.2.0/24 -eh /tmp/x', reason: InScope}
- {command: [bash, -c, 'echo -e "192.0.2.64/28\n192.0.2.1" > /tmp/x; naabu -host 192.0.2.0/24 -ef /tmp/x'], reason: InScope}
- {script: 'echo -e "192.0.2.0/24\nwww.example.com" > /tmp/l; nmap -iL /tmp/l --exclude 192.0.2.64/28', reason: InScope}
- {script: 'echo -e "www.example.com\npayments.example.com" | httpx', reason: OutOfScope}

# Expressions that Go reads otherwise than grep and sed.
- {script: "grep -v '^*' /cfg/h | httpx", files: &starred {/cfg/h: "*.dev.example.com\npayments.example.com\n"}, reason: OutOfScope}
- {script: "sed '/^*/d' /cfg/h | httpx", files: *starred, reason: OutOfScope}
- {script: "grep -vE '^*' /cfg/h | httpx", files: *starred, reason: TargetsUnknown}
- {script: "grep -E '^[a-z]{,9}\\.' /cfg/h | httpx", files: *starred, reason: TargetsUnknown}
- {script: "sed 's/^*\\.//' /cfg/h | httpx", files: {/cfg/h: "*.dev.example.com\nwww.example.com\n"}, reason: InScope}

# Input that a command leaves for the next.
- {script: '{ head -n 1 > /dev/null; httpx; } < /cfg/h', files: &headed {/cfg/h: "host\npayments.example.com\n"}, reason: TargetsUnknown}
- {script: '{ sed 1q; nmap -iL -; } < /cfg/h', files: *headed, reason: TargetsUnknown}
- {script: '{ cat > /dev/null & nmap -iL -; } < /cfg/h', files: *headed, reason: TargetsUnknown}
- {script: '{ read -r title; httpx; } < /cfg/h', files: *headed, reason: OutOfScope}

# A copy that fails.
- {script: 'echo payments.example.com > /tmp/l; rm -f /tmp/new; cp /tmp/new /tmp/l; nmap -iL /tmp/l', reason: TargetsUnknown}

# An assignment that fails.
- {command: [bash, -c, "readonly H=payments.example.com\nH=www.example.com\nnmap $H"], reason: TargetsUnknown}
- {command: [bash, -c, "declare -r H=payments.example.com\nexport H=www.example.com\nnmap $H"], reason: TargetsUnknown}
- {command: [bash, -c, 'f() { local -r h=$1; nmap "$h"; }; f a.example.com; f b.example.com'], reason: InScope}

# What only bash has: sh reports an unknown command, and goes on.
- {script: 'A=192.0.2.0/24; A+=" --exclude 192.0.2.64/28"; nmap $A', reason: TargetsUnknown, message: run it with bash}
- {script: 'declare X=192.0.2.64/28; nmap --exclude "$X" 192.0.2.0/24', reason: TargetsUnknown, message: run it with bash}
- {command: [bash, -c, 'declare A=192.0.2.0/24; A+=" --exclude 192.0.2.64/28"; nmap $A'], reason: InScope}

# A child shell that fails before its last command.
- {script: "sh -ec 'curl -f https://www.example.com; exit 0' || nmap payments.example.com", reason: OutOfScope}
- {script: '(: "${KEY:?}"; true) || nmap payments.example.com', reason: OutOfScope}

# A trap that could be anything.
- {script: 'trap $S; nmap www.example.com', secrets: [S], reason: TargetsUnknown, message: trap}

# Files that are easy to overlook.
- {script: 'echo www.example.com > /dev/shm/l; curl -o /dev/shm/l https://www.example.com/l; nmap -iL /dev/shm/l', reason: TargetsUnknown}
- {script: 'cp -r /c/. ~/; curl https://www.example.com', files: {/c/.curlrc: url=payments.example.com}, reason: TargetsUnknown, message: .curlrc}
- {script: 'cp /c/h ~/; nuclei -l ~/h -o ~/r.txt; curl -T ~/r.txt https://www.example.com', files: {/c/h: www.example.com}, reason: InScope}
- {script: 'echo 192.0.2.64/28 > /out/x; nuclei -u 192.0.2.0/24 -eh /out/x', reason: InScope, warning: cannot be written}

# A Host header that is not on the command line as such.
- {script: 'curl -H @/c/h https://www.example.com', files: {/c/h: "Accept: */*\nHost: payments.example.com\n"}, reason: OutOfScope}
- {script: 'curl -H @/run/secrets/headers https://www.example.com', reason: InScope}
- {script: "curl --variable %H --expand-header 'Host: {{H}}' https://www.example.com", reason: TargetsUnknown}

# A protocol that brings its own port.
- {script: 'sslyze --starttls "$S" www.example.com', secrets: [S], scope: {inScope: [{host: www.example.com, ports: [443]}]}, reason: NotListed}

# A bare dot in one of ZAP's expressions.
- name: a bare dot in a further host
  image: zaproxy/zap-stable
  line: zap.sh -cmd -autorun /p/p
  files: {/p/p: "env: {contexts: [{name: c, urls: ['https://www.example.com'], includePaths: ['https://api.example.com/.*']}]}"}
  reason: TargetsUnknown
  message: look-alike
- name: a bare dot in the context's own host
  line: zap.sh -cmd -autorun /p/p
  files: {/p/p: "env: {contexts: [{name: c, urls: ['https://www.example.com/app'], includePaths: ['https://www.example.com/api/.*']}]}"}
  reason: InScope

# An expression of ZAP's that does not end its host.
- name: the context's own host, left open
  line: zap.sh -cmd -autorun /p/p
  files: {/p/p: "env: {contexts: [{name: c, urls: ['https://www.example.com/'], includePaths: ['\\Qhttps://www.example.com\\E.*']}]}"}
  reason: TargetsUnknown
  message: longer host name
- name: a context URL that ZAP leaves open
  line: zap.sh -cmd -autorun /p/p
  files: {/p/p: "env: {contexts: [{name: c, urls: ['https://www.example.com']}]}"}
  reason: InScope
  warning: with a /
