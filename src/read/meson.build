read_sources = []
read_sources += files('baseline.c', 'config.c', 'document.c')
read_sources += files('file.c', 'htp_config.c', 'json_file.c', 'onnx_result.c')
read_sources += files('cursor.c', 'data.c', 'encoding.c', 'graph.c', 'lookalike.c', 'node.c',
                      'reader.c', 'tensor.c')

read_lib = static_library('read', read_sources, dependencies: [model_dep, jansson], pic: true)
read_dep = declare_dependency(link_with: read_lib, dependencies: [model_dep, jansson])
