rules_sources = files('checker.c', 'engine.c')
rules_sources += files('definition.c', 'params.c')

rules_lib = static_library('rules', rules_sources, dependencies: tables_dep, pic: true)
rules_dep = declare_dependency(link_with: rules_lib, dependencies: tables_dep)
