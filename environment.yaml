# In a clone: conda env create --file environment.yaml && conda activate limo
name: limo
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - lightgbm>=4.6
  - matplotlib-base>=3.9
  - numba>=0.61
  - numpy>=2.0
  - pandas>=2.2.2
  - scikit-learn>=1.6
  - scipy>=1.14
  - pip
  # conda-forge has no Snakemake, so pip adds it, with limo and the smaller packages.
  - pip:
      - --editable .[demo,slurm]
