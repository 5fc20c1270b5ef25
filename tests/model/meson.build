foreach name : ['elements', 'model', 'save']
  check_programs += {name: [files('test_' + name + '.c'), []]}
endforeach
