version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      # The layers of docs/architecture.md. A test may reach up, to run against a real server.
      rules:
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          deny:
            - {pkg: github.com/evidex-protocol/evidex/client, desc: internal lies below the public packages}
            - {pkg: github.com/evidex-protocol/evidex/server, desc: internal lies below the public packages}
            - {pkg: github.com/evidex-protocol/evidex/interop, desc: internal lies below the public packages}
        client:
          files: ["${base-path}/client/*.go", "!$test"]
          deny:
            - {pkg: github.com/evidex-protocol/evidex/server, desc: a client must not carry the server}
            - {pkg: github.com/evidex-protocol/evidex/interop, desc: interop lies above the client}
            - {pkg: github.com/evidex-protocol/evidex/internal/store, desc: a client must not carry a database}
            - {pkg: github.com/evidex-protocol/evidex/internal/ledger, desc: a client must not carry a database}
        server:
          files: ["${base-path}/server/*.go", "!$test"]
          deny:
            - {pkg: github.com/evidex-protocol/evidex/client, desc: server and client are peers}
            - {pkg: github.com/evidex-protocol/evidex/interop, desc: faults are wrappers and never reach the server}
        pure:
          files:
            - "${base-path}/internal/observation/*.go"
            - "${base-path}/internal/textrule/*.go"
            - "${base-path}/internal/answer/*.go"
            - "${base-path}/internal/submission/*.go"
            - "${base-path}/internal/suite/*.go"
            - "${base-path}/internal/oracle/*.go"
            - "${base-path}/internal/score/*.go"
            - "${base-path}/internal/interval/*.go"
            - "!$test"
          deny:
            - {pkg: os, desc: judging and scoring do no I/O}
            - {pkg: net, desc: judging and scoring do no I/O}
            - {pkg: time$, desc: judging and scoring read no clock}
            - {pkg: github.com/evidex-protocol/evidex/internal/store, desc: judging and scoring do no I/O}
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
