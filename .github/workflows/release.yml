name: Release

# A run that is started by hand on a branch does everything but publish.
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

env:
  ONNXRUNTIME_NODE_INSTALL: skip

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  tarball:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: diff <(echo "$GITHUB_REF_NAME") <(echo "v$(jq -r .version package.json)")
      - run: npm pack
      - name: Make the smoke tests' reference with the installed tarball
        run: |
          npm install --global ./crispen-*.tgz
          crispen upscale samples/dashboard.png --device cpu -o reference.png
      - uses: actions/upload-artifact@v7
        with:
          name: package-npm
          path: crispen-*.tgz
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        with:
          name: reference
          path: reference.png

  installers:
    needs: tarball
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - uses: actions/download-artifact@v8
        with:
          name: reference
          path: out

      - name: Package for Linux
        if: runner.os == 'Linux'
        run: npm run package
      - name: Check that the deb is under 160 MB
        if: runner.os == 'Linux'
        run: test "$(stat -c %s out/packages/*.deb)" -lt 160000000
      - name: Package for Windows
        if: runner.os == 'Windows'
        env:
          AZURE_TENANT_ID: ${{ secrets.AZURE_TENANT_ID }}
          AZURE_CLIENT_ID: ${{ secrets.AZURE_CLIENT_ID }}
          AZURE_CLIENT_SECRET: ${{ secrets.AZURE_CLIENT_SECRET }}
          AZURE_SIGN_OPTIONS: ${{ secrets.AZURE_SIGN_OPTIONS }}
          WIN_CSC_LINK: ${{ secrets.WIN_CSC_LINK }}
          WIN_CSC_KEY_PASSWORD: ${{ secrets.WIN_CSC_KEY_PASSWORD }}
        run: npm run package
      - name: Package for macOS
        if: runner.os == 'macOS'
        env:
          CSC_LINK: ${{ secrets.CSC_LINK }}
          CSC_KEY_PASSWORD: ${{ secrets.CSC_KEY_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: npm run package

      - name: Install and smoke-test the deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y xauth ./out/packages/*.deb
          xvfb-run -a node test/release/smoke-test.ts --reference out/reference.png \
            --command crispen --app crispen-app
      - name: Smoke-test the AppImage
        if: runner.os == 'Linux'
        run: |
          # Only the deb has an AppArmor profile that allows Chromium's sandbox.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get install -y libfuse2t64
          image=$(realpath out/packages/*.AppImage)
          xvfb-run -a node test/release/smoke-test.ts --reference out/reference.png \
            --command "$image --cli" --app "$image"
      - name: Install and smoke-test the setup program
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item out/packages/*.exe).FullName -ArgumentList /S -Wait
          node test/release/smoke-test.ts --reference out/reference.png `
            --command "$env:LOCALAPPDATA\Microsoft\WindowsApps\crispen.cmd" `
            --app "$env:LOCALAPPDATA\Programs\crispen\Crispen.exe"
      - name: Install and smoke-test the dmg
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/dmg" out/packages/*.dmg
          ditto "$RUNNER_TEMP/dmg/Crispen.app" /Applications/Crispen.app
          hdiutil detach "$RUNNER_TEMP/dmg"
          codesign --verify --deep --strict /Applications/Crispen.app
          node test/release/smoke-test.ts --reference out/reference.png \
            --command /Applications/Crispen.app/Contents/Resources/bin/crispen \
            --app /Applications/Crispen.app/Contents/MacOS/Crispen

      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: sudo apt-get install -y --no-install-recommends wine wine64
      - run: npm run test:release

      - uses: actions/upload-artifact@v7
        with:
          name: package-${{ runner.os }}
          path: |
            out/packages/*.deb
            out/packages/*.AppImage
            out/packages/*.dmg
            out/packages/*.exe
          if-no-files-found: error

  publish:
    needs: [test, tarball, installers]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: package-*
          merge-multiple: true
      - run: sha256sum -- [Cc]rispen* | tee SHA256SUMS
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
