name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  jvm:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 25, cache: maven }
      - run: ./mvnw -B -ntp verify
      - name: Test the JVM image
        run: scripts/check-images
      - uses: actions/upload-artifact@v4
        with: { name: archive, path: target/sluice-*.tar.gz }

  native:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: graalvm/setup-graalvm@v1
        with: { distribution: mandrel, java-version: 25, cache: maven }
      - name: Build and test the binary
        run: ./mvnw -B -ntp verify -Pnative
      - name: Test the native image
        run: scripts/check-images
        env: { SLUICE_BUILD: native }
      - uses: actions/upload-artifact@v4
        with: { name: binary, path: target/sluice-*-runner }
