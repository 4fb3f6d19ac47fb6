# Copy this to .github/workflows/nightly.yml.
name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night starts from the history that the one before left.
concurrency: nightly

jobs:
  night:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4

      - name: Install the dependencies
        run: |
          sudo apt-get update
          sudo apt-get install -y afl++ clang cmake libbenchmark-dev libclang-rt-dev libcmocka-dev \
            libjansson-dev libomp-dev libsqlite3-dev libxxhash-dev libyaml-dev

      # A cache entry cannot be changed, so each night saves a new one and restores the latest.
      - name: Restore the history, the findings and the fuzzing corpus
        uses: actions/cache/restore@v4
        with:
          path: spar-out
          key: spar-out-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: spar-out-

      # A runner has a new host name each time. Runners with different CPUs still stay apart.
      - name: Run the night
        run: scripts/nightly --time 1h --machine github-runner
        env:
          SPAR_NO_UPDATE: 1

      # These run after a failure too: a night with a finding is the one to keep.
      - name: Save the history
        if: always() && hashFiles('spar-out/history.db') != ''
        uses: actions/cache/save@v4
        with:
          path: spar-out
          key: spar-out-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Summarize
        if: always() && hashFiles('spar-out/history.db') != ''
        run: build/spar report --format markdown >> "$GITHUB_STEP_SUMMARY"

      # GitHub drops a cache that is unused for a week; this copy lasts longer.
      - name: Publish the report
        if: always() && hashFiles('spar-out/history.db') != ''
        uses: actions/upload-artifact@v4
        with:
          name: spar-report
          path: |
            spar-out/report.html
            spar-out/history.db
            spar-out/findings
