pytest_folders += 'gate'
