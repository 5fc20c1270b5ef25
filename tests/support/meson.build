test_support_lib = static_library('test-support', files('main.c'),
                                  include_directories: test_includes,
                                  dependencies: [check, model_dep])
test_support_dep = declare_dependency(link_with: test_support_lib,
                                      include_directories: test_includes,
                                      dependencies: [check, model_dep])
