# Before `mkdocs build`, copy the playground to docs/sandbatch and run `sandbatch tables >tables.md`.
site_name: Cluster guide

extra_javascript:
  - path: sandbatch/embed.js?try-it&site=aisurrey
    defer: true

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.snippets:
      check_paths: true

nav:
  - index.md
  - hardware.md

theme:
  name: material
  font: false
  features:
    - content.code.copy
  palette:
    - scheme: default
      toggle:
        icon: material/weather-night
        name: Switch to dark mode
    - scheme: slate
      toggle:
        icon: material/weather-sunny
        name: Switch to light mode
