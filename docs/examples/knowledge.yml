# For .github/workflows/. Set the repository variable FORGE_MEMORY_URL to the Git URL that you install from.
name: knowledge
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
      SOURCE: ${{ vars.FORGE_MEMORY_URL }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: pipx install "git+$SOURCE"
      - run: forge-memory check --base "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY" || true
      - run: forge-memory check --base "$BASE" --format github
