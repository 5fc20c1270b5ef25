package = meson.current_source_dir() / 'qnnlint'

# The command looks for the package beside itself, in the build tree as when installed.
python_link = custom_target('python-link', output: 'qnnlint', build_by_default: true,
                            command: ['ln', '-sfn', package, '@OUTPUT@'])

install_subdir('qnnlint', exclude_directories: ['__pycache__', 'onnx/__pycache__'],
               install_dir: wheel ? site_packages : get_option('libdir') / 'qnnlint/python',
               install_tag: 'runtime')
