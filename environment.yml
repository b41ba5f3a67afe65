name: npteach
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - formulaic>=1.2.2
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - jupytext>=1.16
  - lazy-loader>=0.4
  - matplotlib>=3.9
  - numpy>=2.0
  - pandas>=2.2
  - pywavelets>=1.7
  - scipy>=1.14
  - statsmodels>=0.14.4
  - sympy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  # For the tests, and for grading
  - hatchling
  - hypothesis
  - mypy
  - nbgrader
  - nbval
  - pytest
  - pytest-xdist>=3.8
  - ruff
  - pip
  - pip:
      - -e .
