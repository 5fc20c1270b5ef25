rules_sources = files(
  'breach.c', 'checker.c', 'constraints.c', 'datatypes.c', 'definition.c', 'definition_params.c',
  'departure.c', 'engine.c', 'finding.c', 'fix.c', 'listing.c', 'params.c', 'property.c',
  'release.c', 'tensor_kinds.c', 'trial.c',
  'shapes/detection.c', 'shapes/elementwise.c', 'shapes/images.c', 'shapes/indexing.c',
  'shapes/layout.c', 'shapes/matrices.c', 'shapes/patterns.c', 'shapes/reductions.c',
  'shapes/sequences.c', 'shapes/shapes.c', 'shapes/slices.c', 'shapes/windows.c',
)
rules_uses = [tables_dep]
rules_lib = static_library('rules', rules_sources, dependencies: rules_uses, pic: true)
rules_dep = declare_dependency(link_with: rules_lib, dependencies: rules_uses)
