model_sources = files(
  'arena.c', 'datatype.c', 'element.c', 'error.c', 'index.c', 'op.c', 'save.c', 'severity.c',
  'suggest.c', 'tensor.c', 'text.c', 'utf8.c',
)
model_uses = [declare_dependency(include_directories: includes), libm]
model_lib = static_library('model', model_sources, dependencies: model_uses, pic: true)
model_dep = declare_dependency(link_with: model_lib, dependencies: model_uses)
