report_sources = files('json.c', 'json_output.c', 'output.c', 'report.c', 'words.c')

report_lib = static_library('report', report_sources, dependencies: [tables_dep, jansson],
                            pic: true)
report_dep = declare_dependency(link_with: report_lib, dependencies: [tables_dep, jansson])
