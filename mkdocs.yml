site_name: tlink
site_dir: build/site
strict: true
# The site opens from a folder, and fetches nothing.
use_directory_urls: false
theme:
  name: mkdocs
  highlightjs: false
hooks: [scripts/site_hooks.py]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [app, common]
          options:
            heading_level: 3
            inherited_members: true
            show_root_full_path: false
            filters: ["!^_"]
            separate_signature: true
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
markdown_extensions:
  - pymdownx.superfences
  - tables
  - toc:
      toc_depth: 3
      # GitHub's anchors, so that a link works both there and here.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: training/

# Paths are the repository's: see scripts/site_hooks.py.
nav:
  - Home: README.md
  - Chronologies:
      - docs/guide-chronology.md
      - docs/files.md
      - docs/timeline.md
      - docs/happenings.md
      - docs/who.md
      - docs/review.md
      - docs/exports.md
  - Adapting:
      - docs/guide-adapting.md
      - docs/adapting.md
      - docs/corpora.md
      - docs/models.md
      - docs/evaluation.md
      - docs/tagger.md
  - Labels:
      - docs/guide-labels.md
      - docs/selection.md
      - docs/campaigns.md
      - docs/workers.md
      - docs/crowd.md
      - docs/audit.md
  - Server:
      - docs/guide-server.md
      - docs/deployment.md
      - docs/monitoring.md
      - docs/batches.md
      - docs/limits.md
  - Programs:
      - docs/python.md
      - docs/python-reference.md
      - docs/grpc.md
      - gRPC reference: docs/api.md
      - docs/parser.md
      - docs/classifier.md
  - Glossary: docs/glossary.md
  - About:
      - docs/results.md
      - benchmarks/README.md
      - docs/model-card.md
      - docs/architecture.md
      - CHANGELOG.md
