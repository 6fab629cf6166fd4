name: checkweb
description: Find the broken links of a site, a build or a repository, and annotate the lines to edit.
inputs:
  args:
    description: The roots and the options, as on the command line.
    default: "."
runs:
  using: composite
  steps:
    - shell: bash
      env:
        ARGS: ${{ inputs.args }}
      # xargs splits at blanks and honours quotes, but runs nothing that the text names.
      run: |
        python3 -m venv "$RUNNER_TEMP/checkweb"
        "$RUNNER_TEMP/checkweb/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        status=0
        xargs "$RUNNER_TEMP/checkweb/bin/checkweb" --format github --output "$RUNNER_TEMP/links.md" <<< "$ARGS" || status=1
        [ ! -f "$RUNNER_TEMP/links.md" ] || cat "$RUNNER_TEMP/links.md" >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
