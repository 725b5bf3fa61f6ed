# Conda supplies Python and make. The packages are those of pyproject.toml, at the locked versions.
name: recursionlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - make
  - pip:
      - -r requirements.lock
      - -e .
