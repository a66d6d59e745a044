# shellcheck shell=sh
# How Sluice's JVM is started, from a checkout and from the archive alike. Source jdk.sh and call find_jdk first.

# Outside a UTF-8 locale the JVM cannot name a file that is not ASCII. Nothing else in Sluice depends on the locale.
use_utf8() {
    export LC_ALL=C.UTF-8
    if [ "$(locale charmap 2>/dev/null || echo UTF-8)" != UTF-8 ]; then
        LC_ALL=$(locale -a 2>/dev/null | grep -i 'utf-*8$' | head -n 1)
    fi
}

# lock DESCRIPTOR wait|try: locks an open file until the descriptor is closed, however its holder ends.
lock() {
    if ! command -v flock >/dev/null; then
        perl -e 'flock(STDIN, $ARGV[0] eq "wait" ? 2 : 6) or exit 1' "$2" <&"$1"
    elif [ "$2" = wait ]; then
        flock "$1"
    else
        flock -n "$1"
    fi
}

# The width of the terminal on standard error, or 0 if there is none.
columns() {
    [ -t 2 ] || { echo 0; return; }
    size=$(stty size <&2 2>/dev/null) || true
    case ${TERM:-dumb}:${size#* } in
        dumb:*) echo 0 ;;
        *:[1-9]*) echo "${size#* }" ;;
        *) echo 80 ;;
    esac
}

# launch APP ARGUMENT...: becomes the JVM, so that signals reach it.
launch() {
    jar=$1/quarkus-run.jar
    shift
    flags="--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -XX:+ExitOnOutOfMemoryError
        -Xlog:disable -Xlog:all=warning,aot*=off,cds*=off:stderr"
    # What lives in the heap is small and does not grow with the work, so the simplest collector is also the cheapest.
    memory="-XX:+UseSerialGC -Xms64m -Xmn32m"
    case "${SLUICE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in
        *-XX:+Use*GC\ *) memory= ;;
    esac
    export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}"
    # The options are split into words, and none is a glob.
    set -f
    # shellcheck disable=SC2086
    exec "$JAVA_HOME/bin/java" $flags $memory -Dsluice.columns="$(columns)" ${SLUICE_JAVA_OPTS:-} -jar "$jar" "$@"
}
