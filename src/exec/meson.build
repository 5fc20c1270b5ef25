if not with_executor
  subdir_done()
endif

exec_sources = files(
  'call.c',
  'convert.c',
  'executor.c',
  'large_integers.c',
  'params.c',
  'plan.c',
  'product.c',
  'run.c',
  'shape.c',
)
kernel_sources = files(
  'kernels/activation.c',
  'kernels/attention.c',
  'kernels/binary.c',
  'kernels/concat.c',
  'kernels/convolution.c',
  'kernels/correlation.c',
  'kernels/families.c',
  'kernels/groups.c',
  'kernels/identity.c',
  'kernels/indexing.c',
  'kernels/matmul.c',
  'kernels/normalization.c',
  'kernels/options.c',
  'kernels/ordering.c',
  'kernels/pad.c',
  'kernels/patches.c',
  'kernels/permute.c',
  'kernels/pooling.c',
  'kernels/recurrent.c',
  'kernels/reduction.c',
  'kernels/slice.c',
  'kernels/softmax.c',
  'kernels/sparse.c',
  'kernels/unary.c',
  'kernels/window.c',
)

# The conversions at each kernel's edges are only fast when vectorised.
exec_lib = static_library('exec', exec_sources, kernel_sources,
                          c_args: ['-fno-trapping-math', '-fno-math-errno'],
                          override_options: ['optimization=3'],
                          dependencies: [model_dep, cblas], pic: true)
exec_dep = declare_dependency(link_with: exec_lib, dependencies: [model_dep, cblas])

executor_module = shared_module('qnnlint-executor', link_whole: exec_lib,
                                dependencies: [model_dep, cblas], install: true)
