# All that the build and the tests need, without root. See docs/install.md.
name: mtbo
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - eigen >=3.4
  - fmt
  - libboost-devel
  - lp_solve
  - nlohmann_json
  - nlopt
  - tbb-devel
  - xxhash
  - yaml-cpp
  - gnuplot
  # For the Python package.
  - python
  - pip
  - pybind11
  - scikit-build-core
  - numpy
  - pandas
  - joblib
  - matplotlib-base
  - tqdm
  # For the tests.
  - catch2
  - pytest
  - nbclient
  - ipykernel
