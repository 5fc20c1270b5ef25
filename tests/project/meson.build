pytest_folders += 'project'
