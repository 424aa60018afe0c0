"""Sphinx's settings for `make docs`."""

import re

import pavage

project = "Pavage"
release = pavage.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]

# The pages are plain Markdown, with the anchors that a repository's web view gives to headings.
myst_heading_anchors = 4
myst_enable_extensions = ["html_image"]
smartquotes = False  # they would turn the dashes of an option into one

default_role = "literal"  # as `backquotes` are in the docstrings
autodoc_typehints = "none"
autodoc_member_order = "bysource"
add_module_names = False

html_theme = "furo"
html_title = f"Pavage {release}"
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_show_search_summary = False  # a browser will not fetch the excerpts from a folder
html_copy_source = False
html_show_copyright = False

SECTION = re.compile(r"^## (.*)\n((?:(?!## ).*\n)*)", re.MULTILINE)
LISTED_PAGE = re.compile(r"^- \[(.*?)\]\((.*?)\.(?:md|rst)\)", re.MULTILINE)


def add_menu(app, page, source):
    """The site's menu is the lists in index.md, so that file needs no markup for Sphinx."""
    if page != "index":
        return
    for caption, text in SECTION.findall(source[0]):
        entries = [f"{title} <{path}>" for title, path in LISTED_PAGE.findall(text)]
        lines = ["```{toctree}", ":hidden:", f":caption: {caption}", "", *entries, "```"]
        source[0] += "\n" + "\n".join(lines) + "\n"


def setup(app):
    app.connect("source-read", add_menu)
