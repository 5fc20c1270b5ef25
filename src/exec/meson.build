if not with_executor
  subdir_done()
endif

exec_sources = files(
  'params.c',
  'shape.c',
)
kernel_sources = files(
  'kernels/families.c',
  'kernels/softmax.c',
)

exec_lib = static_library('exec', exec_sources, kernel_sources,
                          dependencies: [model_dep, cblas], pic: true)
exec_dep = declare_dependency(link_with: exec_lib, dependencies: [model_dep, cblas])
