pytest_folders += 'gen'
