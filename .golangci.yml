version: "2"

run:
  timeout: 10m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - nolintlint
    - unconvert
    - wastedassign
  exclusions:
    presets:
      - std-error-handling # printing, and closing what was only read

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
