install_subdir('qnnlint', install_tag: wheel ? 'runtime' : 'devel',
               install_dir: wheel ? installed['install_dir'] / 'include' : get_option('includedir'))
