rules_sources = files('breach.c', 'checker.c', 'constraints.c', 'datatypes.c', 'engine.c',
                      'fix.c', 'property.c', 'release.c', 'tensor_kinds.c', 'trial.c')
rules_sources += files('definition.c', 'params.c')

rules_lib = static_library('rules', rules_sources, dependencies: tables_dep, pic: true)
rules_dep = declare_dependency(link_with: rules_lib, dependencies: tables_dep)
