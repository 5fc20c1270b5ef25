client_lib = static_library('client',
  files('compose.c','input_list.c', 'raw.c', 'session.c', 'weights.c'),
  dependencies: [qnn_dep, libdl], pic: true)
client_dep = declare_dependency(link_with: client_lib, dependencies: [qnn_dep, libdl])

if with_executor
  tar_source = files('tar.c')
  tar_module = shared_module('qnnlint-tar', tar_source, dependencies: [model_dep, libarchive],
                             kwargs: installed)
endif
