"""The manual's settings. `make docs` builds it."""

import re
import sys
from pathlib import Path

import limo

sys.path.insert(0, str(Path(__file__).with_name("tools")))

project, release = "limo", limo.__version__
extensions = [
    "myst_parser",
    "numpydoc",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx_gallery.gen_gallery",
    "sphinxarg.ext",
    "generated_reference",
]
templates_path = ["tools/templates"]
exclude_patterns = ["_build", "tools"]

myst_enable_extensions = ["attrs_inline"]
myst_heading_anchors = 3
# It would turn the two hyphens of an option into a dash.
smartquotes = False
# Docstrings put code between single backticks, as Markdown does.
default_role = "code"

autodoc_typehints = "none"
numpydoc_show_class_members = False
# A missing, misspelt or undescribed parameter stops the build. So does a section out of place.
numpydoc_validation_checks = {
    *("GL06", "GL07", "GL08", "SS01", "SS03", "SS06"),
    *("PR01", "PR02", "PR03", "PR04", "PR07", "PR10", "RT01", "RT03"),
}
# Methods follow scikit-learn's interface, so one sentence describes each.
numpydoc_validation_exclude = {r"\.(fit|predict\w*|decision_function|leave_one_out_scores)$"}

sphinx_gallery_conf = {
    "examples_dirs": "../examples",
    "gallery_dirs": "examples",
    "download_all_examples": False,
    "write_computation_times": False,
    "show_signature": False,
    "remove_config_comments": True,
    "abort_on_example_error": True,
}

html_theme = "pydata_sphinx_theme"
html_title = f"limo {release}"
html_show_sourcelink = html_show_copyright = False
html_theme_options = {
    "navbar_align": "left",
    "header_links_before_dropdown": 6,
    # Not in the examples, whose code needs the width.
    "secondary_sidebar_items": {
        pages: ["page-toc"] for pages in ("guide/*", "results/*", "reference/**", "changelog")
    },
}
html_sidebars = {"index": [], "changelog": [], "contributing": []}

#: The pages link to files of the repository. In the manual, those links lead to what is built.
_BUILT = {
    r"\(\.\./\.\./reports/published/(\w+)/README\.md\)": r"(../reports/\1/report.html){.external}",
    r"\(\.\./\.\./examples/(\w+)\.py\)": r"(../examples/\1.rst)",
    r"\(\.\./examples/README\.rst\)": "(examples/index.rst)",
}


def _link_to_built_pages(app, page, source):
    for in_repository, in_manual in _BUILT.items():
        source[0] = re.sub(in_repository, in_manual, source[0])


def setup(app):
    app.connect("source-read", _link_to_built_pages)
