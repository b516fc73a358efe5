version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, nilerr, nolintlint, revive, rowserrcheck, sloglint, unconvert, unparam]
  settings:
    depguard:
      rules:
        leaves:
          files: ["**/lead/*.go", "**/fault/*.go", "!$test"]
          deny:
            - {pkg: github.com/leadline/leadline, desc: lead and fault import nothing of ours}
        core:
          files: ["**/enrich/**", "**/crm/**", "**/rule/*.go", "!$test"]
          deny:
            - {pkg: database/sql, desc: the pipeline and the destinations know no SQL}
            - {pkg: github.com/hibiken/asynq, desc: the pipeline and the destinations know no queue}
            - {pkg: github.com/leadline/leadline/tasks, desc: the pipeline and the destinations know no queue}
            - {pkg: github.com/leadline/leadline/worker, desc: the pipeline and the destinations know no queue}
            - {pkg: github.com/leadline/leadline/internal/ledger, desc: declare the storage that you need as an interface}
            - {pkg: github.com/leadline/leadline/internal/app, desc: wiring imports these packages and never the reverse}
        vendors:
          files: ["**/enrich/*.go", "**/crm/*.go", "**/tasks/*.go", "**/worker/*.go", "**/internal/ledger/*.go", "!$test"]
          deny:
            - {pkg: github.com/leadline/leadline/crm/, desc: only the wiring names a vendor}
            - {pkg: github.com/leadline/leadline/enrich/apollo, desc: only the wiring names a vendor}
            - {pkg: github.com/leadline/leadline/enrich/model, desc: only the wiring names a vendor}
            - {pkg: github.com/leadline/leadline/enrich/pdl, desc: only the wiring names a vendor}
            - {pkg: github.com/leadline/leadline/enrich/table, desc: only the wiring names a vendor}
            - {pkg: github.com/leadline/leadline/enrich/website, desc: only the wiring names a vendor}
        fakes:
          files: ["!$test", "!**/bench/**", "!**/internal/fake/*.go", "!**/crm/crmtest/*.go"]
          deny:
            - {pkg: github.com/leadline/leadline/internal/fake, desc: fakes are for tests and benchmarks}
    staticcheck:
      # Errors may start with a product's name.
      checks: [all, -ST1005]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/leadline/leadline]
