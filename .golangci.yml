version: "2"

run:
  build-tags: [engine, helm]

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errorlint
    - ginkgolinter
    - gocritic
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      # Closing what was only read cannot lose anything.
      exclude-functions:
        - (io.ReadCloser).Close
        - (io.Closer).Close
        - (io/fs.File).Close
        - (*os.File).Close
        - (*os.Root).Close
        - (*github.com/gofrs/flock.Flock).Close
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        rules-are-blind-and-pure:
          files: ["**/internal/diagnose/*.go", "!$test"]
          deny:
            - &scenario {pkg: github.com/ccm-repro/ccm-repro/harness/internal/scenario, desc: it knows nothing of scenarios}
            - &scenarios {pkg: github.com/ccm-repro/ccm-repro/scenarios, desc: it knows nothing of scenarios}
            - &cluster {pkg: github.com/ccm-repro/ccm-repro/harness/internal/cluster, desc: it works on any cluster}
            - &kind {pkg: sigs.k8s.io/kind, desc: it works on any cluster}
            - {pkg: github.com/ccm-repro/ccm-repro/harness/internal/kube, desc: rules do no I/O}
            - {pkg: k8s.io/client-go, desc: rules do no I/O}
            - {pkg: os, desc: rules do no I/O}
            - {pkg: net, desc: rules do no I/O}
        tools-work-on-any-cluster:
          files: ["**/internal/remedy/*.go", "**/internal/gate/*.go", "**/internal/snapshot/*.go", "**/internal/evidence/*.go", "!$test"]
          deny: [*scenario, *scenarios, *cluster, *kind]
        recording-is-apart-from-judging:
          files: ["**/internal/check/*.go", "**/internal/cluster/*.go", "**/internal/snapshot/*.go", "**/internal/evidence/*.go", "!$test"]
          deny:
            - {pkg: github.com/ccm-repro/ccm-repro/harness/internal/diagnose, desc: it knows nothing of the rules}
        scenarios-are-data:
          files: ["**/internal/scenario/*.go", "!$test"]
          deny: [*cluster, *kind]
        images-stand-alone:
          files: ["**/images/**/*.go"]
          deny:
            - {pkg: github.com/ccm-repro/ccm-repro/harness, desc: programs in clusters know nothing of the harness}
        library-code-returns-errors:
          files: ["**/harness/**/*.go", "**/harness/*.go", "!$test"]
          deny:
            - {pkg: github.com/onsi, desc: Ginkgo and Gomega are for e2e}
            - {pkg: k8s.io/cloud-provider/app, desc: the stand-in is a binary of its own}
  exclusions:
    rules:
      # Ginkgo and Gomega are made to be imported so.
      - {path: ^e2e/, text: dot-imports}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/ccm-repro/ccm-repro]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
