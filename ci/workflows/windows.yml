# An example for GitHub Actions on native Windows with MSVC. It has been linted but never run.
name: OpenCL shutdown on Windows

on:
  workflow_dispatch:
    inputs:
      loader:
        description: The path of the OpenCL.dll to judge, or "model"
        default: model
        required: true

permissions:
  contents: read

jobs:
  judge:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4

      - name: Get the headers that the suite is built from
        run: >
          & "$env:CONDA\Scripts\conda.exe" create --yes --prefix "$env:RUNNER_TEMP\headers"
          --override-channels --channel conda-forge opencl-headers nlohmann_json cli11 fmt tomlplusplus xxhash

      - name: Build
        shell: cmd
        run: |
          for /f "delims=" %%p in ('vswhere -latest -property installationPath') do call "%%p\VC\Auxiliary\Build\vcvars64.bat"
          cmake --preset msvc -DCLSHUTDOWN_BUILD_TESTS=OFF "-DCMAKE_PREFIX_PATH=%RUNNER_TEMP%\headers\Library" || exit /b
          cmake --build --preset msvc

      - name: Find out whether the suite works on this machine
        run: build\msvc\bin\clshutdown.exe selftest

      - name: Judge
        env:
          LOADER: ${{ inputs.loader }}
        run: build\msvc\bin\clshutdown.exe run --loader $env:LOADER --out results

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results
          path: results
