name: checkweb
description: Find the broken links of a site, a build or a repository, and annotate the lines to edit.
inputs:
  args:
    description: >-
      The roots and the options, as on the command line. Put quotes around a value that has blanks.
      Backslashes, dollar signs and asterisks are passed on as they are.
    default: "."
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false  # the job's later steps keep the Python that they had
    - shell: bash
      env:
        ARGS: ${{ inputs.args }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"$PYTHON" "$GITHUB_ACTION_PATH/action/run.py"'
