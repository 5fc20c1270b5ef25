tables_sources = []
tables_sources += files('phrase.c', 'rule.c')
tables_sources += files('capability.c', 'log_message.c', 'name.c', 'soc.c', 'status.c', 'target.c')
tables_sources += files('opdef.c')

tables_lib = static_library('tables', tables_sources, generated_sources, generated_headers,
                            dependencies: model_dep, pic: true)
tables_dep = declare_dependency(link_with: tables_lib, sources: generated_headers,
                                dependencies: model_dep)
