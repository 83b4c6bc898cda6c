- {image: zaproxy/zap-stable, line: "zap-baseline.py -t https://www.example.com/app -r r.html -I", reason: InScope, actions: [Discovery]}
- {line: "zap-full-scan.py -t https://payments.example.com -t https://www.example.com", reason: InScope, actions: [Intrusive]}
- {line: "zap-baseline.py -t https://www.example.com -u https://payments.example.com/rules", reason: OutOfScope}
- {line: "zap-baseline.py -t https://www.example.com --hook=/zap/wrk/h.py", reason: TargetsUnknown}
- {line: "zap-baseline.py -t https://www.example.com -n site.context", reason: TargetsUnknown}
- {name: hooks variable, line: "zap-baseline.py -t https://www.example.com", env: {ZAP_HOOKS: /h.py}, reason: TargetsUnknown}
- {name: hooks file, line: "zap-baseline.py -t https://www.example.com", files: {/home/zap/.zap_hooks.py: pass}, reason: TargetsUnknown}
- {args: [zap-baseline.py, -t, "https://www.example.com", -z, "-silent -config 'connection.defaultUserAgent=a b'"], reason: InScope}
- {args: [zap-baseline.py, -t, "https://www.example.com", -z, "-config network.connection.httpProxy.host=example.net"], reason: TargetsUnknown}
- {args: [zap-baseline.py, -t, "https://www.example.com", -z, "-quickurl https://example.net"], reason: TargetsUnknown}
- {line: "zap-api-scan.py -t https://api.example.com/o.json -f openapi", reason: TargetsUnknown, message: "-O"}
- {line: "zap-api-scan.py -t https://api.example.com/o.json -f openapi -O api.example.com -S", reason: InScope, actions: [Active]}
- {line: "zap-api-scan.py -t https://api.example.com/wsdl -f soap -O api.example.com", reason: TargetsUnknown}
- {line: "zap-api-scan.py -t https://api.example.com/q -f graphql", reason: InScope, actions: [Intrusive]}
- {line: "zap-api-scan.py -t https://api.example.com/q -f graphql --schema https://payments.example.com/s", reason: OutOfScope}
- {line: "zap-api-scan.py -t good.yaml -f openapi", files: {/zap/wrk/good.yaml: "servers: [{url: 'https://api.example.com'}]"}, reason: InScope}
- {line: "zap-api-scan.py -t bad.yaml -f openapi", files: {/zap/wrk/bad.yaml: "paths: {/a: {servers: [{url: 'https://payments.example.com'}]}}"}, reason: OutOfScope}
- {line: "zap.sh -Xmx1g -cmd -quickurl https://www.example.com", reason: InScope, actions: [Discovery, Intrusive]}
- {line: "zap.sh -cmd -autorun https://www.example.com/plan.yaml", reason: TargetsUnknown}
- name: active scan
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com']}]}
      jobs: [{type: activeScan}]
  reason: InScope
  actions: [Discovery, Intrusive]
- name: variable of the plan
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://${H}/']}], vars: {H: payments.example.com}}
      jobs: []
  reason: OutOfScope
- name: variable of the environment
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['${T}']}]}
      jobs: []
  reason: InScope
  env: {T: "https://www.example.com"}
- name: variable set twice
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://${H}/']}], vars: {H: www.example.com}}
      jobs: []
  reason: TargetsUnknown
  env: {H: payments.example.com}
- name: variable that holds itself
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://${H}/']}], vars: {H: '${H}${H}'}}
      jobs: []
  reason: TargetsUnknown
- name: included paths
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com'], includePaths: ['https://www.example.com/.*', 'https?://api\.example\.com/(v1|v2)/.*', '\Qhttps://a.example.com/\E.*']}]}
      jobs: []
  reason: InScope
- name: included carve-out
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com'], includePaths: ['https://payments.example.com/.*']}]}
      jobs: []
  reason: OutOfScope
- name: included any host
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com'], includePaths: ['https://.*.example.com/.*']}]}
      jobs: []
  reason: TargetsUnknown
- name: included alternative
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com'], includePaths: ['https://www.example.com/a|.*']}]}
      jobs: []
  reason: TargetsUnknown
- name: included optional slash
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com'], includePaths: ['https://api.example.com/?.*']}]}
      jobs: []
  reason: TargetsUnknown
- name: login
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com'], authentication: {method: form, parameters: {loginRequestUrl: 'https://www.example.com/in'}}}]}
      jobs: []
  reason: InScope
  actions: [Discovery, Authenticated]
- name: login elsewhere
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com'], authentication: {method: browser, parameters: {loginPageUrl: 'https://payments.example.com/'}}}]}
      jobs: []
  reason: OutOfScope
- name: login script
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com'], authentication: {method: script, parameters: {script: /p/a.js}}}]}
      jobs: []
  reason: TargetsUnknown
- name: proxy
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com']}], proxy: {hostname: payments.example.com, port: 3128}}
      jobs: []
  reason: OutOfScope
- name: request
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com']}]}
      jobs: [{type: requestor, requests: [{url: 'https://payments.example.com'}]}]
  reason: OutOfScope
- name: spider start
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com']}]}
      jobs: [{type: spider, parameters: {url: 'https://payments.example.com'}}]
  reason: OutOfScope
- name: spider with no bounds
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com']}]}
      jobs: [{type: spiderAjax, parameters: {inScopeOnly: false}}]
  reason: TargetsUnknown
- name: script job
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com']}]}
      jobs: [{type: script}]
  reason: TargetsUnknown
- name: remote definition
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com']}]}
      jobs: [{type: openapi, parameters: {apiUrl: 'https://www.example.com/o'}}]
  reason: TargetsUnknown
- name: unknown field with a URL
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/plan.yaml: |
      env: {contexts: [{name: c, urls: ['https://www.example.com']}]}
      jobs: [{type: spider, parameters: {seed: 'https://example.net'}}]
  reason: TargetsUnknown
- name: field with a capital
  line: zap.sh -cmd -autorun /p/plan.yaml
  files:
    /p/api.yaml: "servers: [{url: 'https://api.example.com'}]"
    /p/plan.yaml: "jobs: [{type: openapi, parameters: {apiFile: api.yaml, TargetUrl: 'https://payments.example.com'}}]"
  reason: TargetsUnknown
  message: lower case
- name: plan saved on Windows
  line: zap.sh -cmd -autorun /p/plan.yaml
  files: {/p/plan.yaml: "\uFEFF---\r\nenv:\r\n  contexts :\r\n    - urls:\r\n        - https://payments.example.com\r\n"}
  reason: OutOfScope
