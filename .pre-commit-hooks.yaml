- id: forge-memory-check
  name: forge-memory check
  description: Find what is wrong with the knowledge store in .forge/
  entry: forge-memory check
  language: python
  pass_filenames: false
  always_run: true
