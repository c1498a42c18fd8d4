name: Set up
description: Installs Node, the dependencies and the Linux test packages, and builds Crispen

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: 26
        cache: npm
    - run: npm ci
      shell: bash
    - if: runner.os == 'Linux'
      run: |
        sudo apt-get update
        node build/system-packages.ts | xargs -r sudo apt-get install -y --no-install-recommends
      shell: bash
