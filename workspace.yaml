load_from:
  - python_module:
      module_name: docmind_assets.definitions
      location_name: docmind
