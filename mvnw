#!/bin/sh
# Runs the pinned Maven on a JDK 25, and fetches that Maven on first use.
set -eu

version=3.9.11
sha512=bcfe4fe305c962ace56ac7b5fc7a08b87d5abd8b7e89027ab251069faebee516b0ded8961445d6d91ec1985dfe30f8153268843c89aa392733d1a3ec956c9978

# shellcheck source=scripts/jdk.sh
. "$(dirname "$0")/scripts/jdk.sh"
find_jdk

cache=${XDG_CACHE_HOME:-$HOME/.cache}/sluice
maven=$cache/apache-maven-$version

fetch_maven() (
    mkdir -p "$cache"
    work=$(mktemp -d "$cache/fetch.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    archive=apache-maven-$version-bin.tar.gz
    echo "Fetching Maven $version" >&2
    # An installed Maven comes first, because it knows the user's mirrors and proxies.
    mvn -q -B dependency:copy -Dartifact="org.apache.maven:apache-maven:$version:tar.gz:bin" -DoutputDirectory=. >/dev/null 2>&1 ||
        curl -fsSL --max-time 600 -O "https://archive.apache.org/dist/maven/maven-3/$version/binaries/$archive" ||
        { echo "Could not fetch Maven $version: check the network, or install mvn or curl." >&2; exit 1; }
    sum=$(sha512sum "$archive" 2>/dev/null || shasum -a 512 "$archive")
    [ "${sum%% *}" = "$sha512" ] || { echo "The download of Maven $version has the wrong checksum." >&2; exit 1; }
    tar -xzf "$archive"
    [ -d "$maven" ] || mv "apache-maven-$version" "$maven"
)

[ -x "$maven/bin/mvn" ] || fetch_maven
exec "$maven/bin/mvn" "$@"
