# For a project with a spar.yaml. Copy this to .github/workflows/pull-request.yml, and set the
# repository variable SPAR_GIT_URL to the address from which you get spar.
name: pull request

on: pull_request

permissions:
  contents: read

jobs:
  instructions:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # This checks out the pull request merged into its base, which is the first parent.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          submodules: recursive

      # Add what your own build needs.
      - name: Install the dependencies
        run: |
          sudo apt-get update
          sudo apt-get install -y cmake libbenchmark-dev libjansson-dev libsqlite3-dev \
            libxxhash-dev libyaml-dev valgrind

      - name: Build spar
        run: |
          git clone --depth 1 "$SPAR_GIT_URL" "$RUNNER_TEMP/spar"
          cmake -S "$RUNNER_TEMP/spar" -B "$RUNNER_TEMP/spar/build" -DSPAR_TESTS=OFF
          cmake --build "$RUNNER_TEMP/spar/build" --parallel "$(nproc)" --target programs
          echo "$RUNNER_TEMP/spar/build" >> "$GITHUB_PATH"
        env:
          SPAR_GIT_URL: ${{ vars.SPAR_GIT_URL }}

      # Counts do not depend on the runner's neighbours, as times would. Naming the shell turns on
      # pipefail, without which tee would hide a regression's exit status.
      - name: Compare with the base
        shell: bash
        run: spar bench --against HEAD^1 --metric instructions | tee "$RUNNER_TEMP/verdicts.txt"

      - name: Summarize
        if: always()
        run: sed 's/^/    /' "$RUNNER_TEMP/verdicts.txt" >> "$GITHUB_STEP_SUMMARY"
