# The HTML report's own files, as C strings. Meson configures again when one changes.
page_files = {
  'PAGE_HEAD': ['head.html'],
  'PAGE_MAIN': ['main.html'],
  'PAGE_STYLE': ['style.css'],
  'PAGE_SCRIPT': ['dom.js', 'layout.js', 'picture.js', 'findings.js', 'main.js'],
}
page_assets = configuration_data()
foreach macro, names : page_files
  text = ''
  foreach name : names
    text += import('fs').read('page' / name)
  endforeach
  # A question mark could start a trigraph.
  page_assets.set_quoted(macro,
    text.replace('\\', '\\\\').replace('?', '\\?').replace('\n', '\\n'))
endforeach

report_sources = files('digest.c', 'entry.c', 'json_output.c', 'output.c', 'remarks.c', 'report.c',
                       'table.c', 'words.c')
report_sources += files('github.c', 'html.c', 'json.c', 'junit.c', 'markdown.c', 'sarif.c', 'text.c')
report_sources += configure_file(output: 'page_assets.h', configuration: page_assets)

report_lib = static_library('report', report_sources, dependencies: [lint_dep, json_dep], pic: true)
report_dep = declare_dependency(link_with: report_lib, dependencies: [lint_dep, json_dep])
