model_lib = static_library('model',
  files('arena.c', 'datatype.c', 'element.c', 'error.c', 'index.c', 'op.c', 'save.c', 'severity.c',
        'suggest.c', 'tensor.c',
        'text.c', 'utf8.c'),
  include_directories: includes, dependencies: libm, pic: true)
model_dep = declare_dependency(link_with: model_lib, include_directories: includes,
                               dependencies: libm)
