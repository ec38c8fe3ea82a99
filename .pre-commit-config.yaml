# The hooks use the pinned tools in .venv, so run `make install` first.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types_or: [python, pyi]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types_or: [python, pyi]
      - id: snakefmt
        name: snakefmt
        entry: .venv/bin/snakefmt
        language: system
        files: (^Snakefile|\.smk)$
