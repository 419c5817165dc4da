# A GitHub Actions workflow for your own repository: fails a pull request that makes your optimizer worse.
# It expects mtbo as a submodule in mtbo/, and a study in gate.yaml whose `command` starts your optimizer.
name: optimizer gate
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
        with: {submodules: true, path: candidate}
      - uses: actions/checkout@v4
        with: {ref: "${{ github.base_ref }}", path: baseline}
      - run: candidate/mtbo/quickstart build && cp candidate/mtbo/build/mtbo /usr/local/bin
      - run: cd baseline && { mtbo run ../candidate/gate.yaml --out ../before --no-report || [ $? -eq 4 ]; }
      - run: cd candidate && { mtbo run gate.yaml --out ../after --no-report || [ $? -eq 4 ]; }
      - name: compare
        run: |
          status=0
          mtbo compare before after --markdown summary.md --junit gate.xml || status=$?
          cat summary.md >> "$GITHUB_STEP_SUMMARY"
          if [ "$status" -eq 3 ]; then echo "::warning::inconclusive: run more seeds"; else exit "$status"; fi
