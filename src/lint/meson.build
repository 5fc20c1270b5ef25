lint_sources = []
lint_sources += files('baseline.c', 'baseline_record.c', 'gate.c', 'pairing.c')
lint_sources += files('causes.c', 'lint.c', 'macs.c', 'outline.c', 'result.c', 'survey.c',
                      'twins.c')
lint_sources += files('diagnosis.c')

lint_lib = static_library('lint', lint_sources, dependencies: rules_dep, pic: true)
lint_dep = declare_dependency(link_with: lint_lib, dependencies: rules_dep)
