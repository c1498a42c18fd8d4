# Python tools for making the corpus and training. Users of Crispen never need them.
name: crispen
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pytorch=2.13
  - onnx
  - numpy
  - pillow
  - freetype-py
  - x264
  - ruff
  - mypy
  - pytest
