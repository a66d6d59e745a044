# shellcheck shell=sh
# How Sluice's JVM is started, from a checkout and from the archive alike. Set root before sourcing this.

# shellcheck source=scripts/jdk.sh
. "${root:?}/scripts/jdk.sh"
# shellcheck source=scripts/aot.sh
. "$root/scripts/aot.sh"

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

# is_short_run ARGUMENT...: whether it will be over before the JVM's optimising compiler has paid for itself, which on a
# small machine takes as much time as the run. Only that compiler makes digests and ciphers fast, so in doubt it is not.
is_short_run() {
    case ${1:-} in
        serve | demo | sink | train | ls) return 1 ;;
        upload | copy | sync | move | verify) ;;
        *) return 0 ;;
    esac
    case ${2:-} in -h | --help) return 0 ;; -* | *:*) return 1 ;; esac
    { [ -d "${2:-}" ] || [ -f "${2:-}" ]; } &&
        [ "$(find -H "$2" 2>/dev/null | head -n 2001 | wc -l)" -le 2000 ] &&
        [ "$(du -Hsk "$2" 2>/dev/null | cut -f 1)" -le 16384 ] 2>/dev/null
}

# launch APP ARGUMENT...: becomes the JVM, so that signals reach it.
launch() {
    find_jdk java || exit 2
    use_utf8
    jar=$1/quarkus-run.jar
    # A cache holds no machine code, so that one in an image or a shared home folder is safe on any processor.
    flags="--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -XX:+ExitOnOutOfMemoryError -XX:+UseCompactObjectHeaders
        -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching"
    cache=$(find_cache "$1" "$flags")
    shift
    # What lives in the heap is small and does not grow with the work, so the simplest collector is also the cheapest.
    memory="-XX:+UseSerialGC -Xms64m -Xmn32m -Dsluice.collect-on-growth=true"
    tuning=-Dsluice.adapt-carriers=true
    ! is_short_run "$@" || tuning="-XX:TieredStopAtLevel=1 -XX:-AOTReplayTraining"
    # The user's own choice of a collector, or of a cache, would clash with these.
    given="${SLUICE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} "
    case $given in *-XX:+Use*GC\ *) memory= ;; esac
    case $given in *-Xshare* | *-XX:Shared* | *-XX:AOT*) cache= ;; esac
    export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}"
    # The options are split into words, and none is a glob.
    set -f
    # shellcheck disable=SC2086
    exec "$JAVA_HOME/bin/java" $flags $memory $tuning ${cache:+"-XX:AOTCache=$cache" -XX:ArchiveRelocationMode=0} \
        -Xlog:disable '-Xlog:all=warning,aot*=off,cds*=off:stderr' \
        -Dsluice.columns="$(columns)" ${SLUICE_JAVA_OPTS:-} -jar "$jar" "$@"
}
