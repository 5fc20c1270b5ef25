json_uses = [model_dep, jansson]
json_lib = static_library('json', 'build.c', 'finding.c', dependencies: json_uses, pic: true)
json_dep = declare_dependency(link_with: json_lib, dependencies: json_uses)
