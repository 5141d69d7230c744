title: Stein's Paradox
author: the course's contributors
copyright: "2027"

# Set this to the book's own repository. Notebooks then install the course where it is missing,
# and, for a repository on GitHub, each chapter links to Colab and Binder.
repository:
  url: ""

only_build_toc_files: true
exclude_patterns: [".*", _build, theme, tests, "**.ipynb_checkpoints"]

# Notebooks run at every build. The theme makes Sphinx read them again when the library changes.
execute:
  execute_notebooks: force
  timeout: 120
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, dollarmath, smartquotes]

bibtex_bibfiles: [appendices/references.bib]

latex:
  use_jupyterbook_latex: false

sphinx:
  local_extensions:
    theme: .
  recursive_update: true
  config:
    # Jupyter Book's own list, less what this book does not use and every page would load.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinxcontrib.bibtex
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - theme
    language: en
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_use_param: false
    napoleon_use_rtype: false
    nitpick_ignore: [[py:exc, ValueError]]
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    myst_heading_anchors: 2
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_code_prompt_show: Show the supporting code
    nb_code_prompt_hide: Hide the supporting code
    # A live figure's HTML holds its place in the page until the widgets fill it.
    nb_mime_priority_overrides: [[html, application/vnd.jupyter.widget-view+json, null]]
    html_math_renderer: katex
    html_copy_source: false
    html_use_index: false
    html_favicon: theme/favicon.svg
    templates_path: [theme/templates]
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
      use_fullscreen_button: false
      back_to_top_button: false
      toc_title: On this page
      footer_content_items: [extra-footer.html]
      extra_footer: Prose and figures under CC BY 4.0, code under the MIT licence. The data keep their own terms.
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
