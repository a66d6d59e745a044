# shellcheck shell=sh
# Sourced by every script that needs Java. find_jdk exports JAVA_HOME, or says what to install and returns 1.
# "find_jdk java" is for running alone, and also takes a runtime that has no compiler.

# Reads the JDK's release file, which is a hundred times quicker than starting it.
is_jdk_25() {
    [ -x "$1/bin/${2:-javac}" ] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

find_jdk() {
    on_path=$(command -v java) && on_path=$(readlink -f "$on_path")
    for home in "${JAVA_HOME:-}" "${on_path%/bin/java}" \
        /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/jdk* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
        if is_jdk_25 "$home" "${1:-}"; then
            export JAVA_HOME="$home"
            return 0
        fi
    done
    echo "Sluice needs a JDK 25: install one (Temurin or your system's openjdk-25), or point JAVA_HOME at it." >&2
    return 1
}
