# Runs the due recipes with no server. Put it in .github/workflows of a private repository that holds your home folder.
name: Masthead
on:
  schedule: [{cron: "5 * * * *"}]
  workflow_dispatch:
concurrency: masthead
permissions: {contents: write}
jobs:
  run:
    runs-on: ubuntu-latest
    env:
      ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      STATE_PASSWORD: ${{ secrets.STATE_PASSWORD }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v5
      - run: uv tool install --python 3.12 "$SOURCE"
        env:
          SOURCE: ${{ vars.MASTHEAD_SOURCE }}  # git+https://… of your copy of Masthead
      - uses: actions/cache@v4
        with: {path: ~/.cache/masthead, key: masthead-models}
      - uses: actions/cache/restore@v4
        with: {path: state.gpg, key: "state-${{ github.run_id }}", restore-keys: state-}
      - name: Open the state
        run: |
          set -o pipefail
          if [ -e state.gpg ]; then gpg --batch --passphrase "$STATE_PASSWORD" -d state.gpg | tar xz; fi
      - id: recipes
        run: |
          git config user.name Masthead && git config user.email masthead@users.noreply.github.com
          masthead run --due
      - name: Seal the state
        if: always() && steps.recipes.outcome != 'skipped'
        run: tar cz --exclude data/backups data | gpg --batch --yes --passphrase "$STATE_PASSWORD" -c -o state.gpg
      - uses: actions/cache/save@v4
        if: always() && steps.recipes.outcome != 'skipped'
        with: {path: state.gpg, key: "state-${{ github.run_id }}"}
