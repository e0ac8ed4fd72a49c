# For Binder and for conda: `conda env create -f environment.yml`, from this folder.
name: pcalesson
channels:
  - conda-forge
dependencies:
  - python=3.14 # the newest that Binder builds
  - pip
  - pip:
      # The same versions as `make` installs, with JupyterLab and the tools that mark a class.
      - -c constraints.txt
      - -e .[book,teach]
