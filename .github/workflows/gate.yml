# Fails unless the run of this commit's code, params and data passed its gates. It trains nothing.
# Repository variables: MLFLOW_TRACKING_URI, the shared tracking server; and UNSKEW_PACKAGE, the wheel or git
# URL that pip installs Unskew from. Secrets, where the server asks for them: the three below.
name: gate

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      MLFLOW_TRACKING_URI: ${{ vars.MLFLOW_TRACKING_URI }}
      UNSKEW_PACKAGE: ${{ vars.UNSKEW_PACKAGE || '.' }}
      UNSKEW_PRIVACY: "1"  # an error quotes none of your data in the job's log
      UNSKEW_WORKSPACE: .  # its folder, in a larger repository
    steps:
      - name: Require the tracking server
        if: env.MLFLOW_TRACKING_URI == ''
        run: |
          echo "::error::Set the repository variable MLFLOW_TRACKING_URI; a runner has no store of its own."
          exit 2
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --quiet "$UNSKEW_PACKAGE"
      # Exit 3 is a fail and 4 is inconclusive. Either fails the job, after the summary is written.
      - run: unskew gate --summary "$GITHUB_STEP_SUMMARY"
        working-directory: ${{ env.UNSKEW_WORKSPACE }}
        env:
          MLFLOW_TRACKING_TOKEN: ${{ secrets.MLFLOW_TRACKING_TOKEN }}
          MLFLOW_TRACKING_USERNAME: ${{ secrets.MLFLOW_TRACKING_USERNAME }}
          MLFLOW_TRACKING_PASSWORD: ${{ secrets.MLFLOW_TRACKING_PASSWORD }}
