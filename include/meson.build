install_subdir('qnnlint', install_dir: get_option('includedir'))
