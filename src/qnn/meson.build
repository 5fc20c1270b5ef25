qnn_lib = static_library('qnn', files('export.c', 'layout.c', 'package.c', 'view.c'),
                         dependencies: [model_dep, libdl], pic: true)
qnn_dep = declare_dependency(link_with: qnn_lib, dependencies: [model_dep, libdl])
