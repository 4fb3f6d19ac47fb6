# A project's night, with its history in the branch spar-history and its page on GitHub Pages.
#
# Copy this to .github/workflows/nightly.yml, and history-branch to .github/. In place of OWNER, name
# the account that you get spar from. In the repository's settings, let Pages come from GitHub Actions.
# The page shows the inputs that crash your code, so leave out the last job if they must stay private.
name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

concurrency: nightly

jobs:
  night:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    permissions:
      contents: write
    steps:
      # If your build needs more packages, add them here.
      - name: Install spar
        run: |
          apt-get -qq update && apt-get -qq install -y git ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          git clone --quiet --depth 1 https://github.com/OWNER/spar /tmp/spar
          /tmp/spar/scripts/setup gate
          /tmp/spar/scripts/action install /usr/local

      # A night builds earlier commits, and the page offers your tags.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0

      # A lost corpus costs only time, so the cache will do for it.
      - uses: actions/cache/restore@v4
        with:
          path: spar-out/fuzz
          key: spar-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: spar-corpus-

      - name: Load the history
        id: load
        run: bash .github/history-branch load

      # A runner has a new host name each time.
      - name: Run the night
        run: spar nightly --time 1h --machine github-runner

      # The rest runs after a failure too: a night with a finding is the one to keep.
      - name: Save the history
        id: save
        if: always() && steps.load.outcome == 'success'
        run: |
          bash .github/history-branch save
          spar report --format markdown >> "$GITHUB_STEP_SUMMARY"
          mkdir -p spar-out/site && cp spar-out/report.html spar-out/site/index.html

      - if: always() && steps.save.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: spar-out/fuzz
          key: spar-corpus-${{ github.run_id }}-${{ github.run_attempt }}

      - if: always() && steps.save.outcome == 'success'
        uses: actions/upload-pages-artifact@v3
        with:
          path: spar-out/site

  publish:
    needs: night
    if: always()
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
