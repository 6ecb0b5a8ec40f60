# Before `sphinx-build`, copy the playground to _static/sandbatch and run `sandbatch tables >tables.md`.
project = "Cluster guide"

html_static_path = ["_static"]
html_js_files = [
    ("sandbatch/embed.js", {"defer": "defer", "data-try-it": "true", "data-site": "aisurrey"}),
]

# For the tables, which are Markdown.
extensions = ["myst_parser"]
exclude_patterns = ["tables.md"]

html_theme = "sphinx_rtd_theme"
html_show_copyright = False
