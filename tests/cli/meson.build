pytest_folders += 'cli'
