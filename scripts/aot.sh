# shellcheck shell=sh
# The JVM's AOT cache, with which Sluice starts in a third of the time. A run that finds none starts without, and leaves
# a process of the lowest priority to make one. SLUICE_AOT=wait makes it first; SLUICE_AOT=off does without.

# Making a cache takes a second JVM, which must not push the first over a container's limit.
memory_is_short() {
    limit=$(cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null | head -n 1)
    [ "$limit" -lt 2000000000 ] 2>/dev/null
}

checksum() {
    cksum | cut -d ' ' -f 1
}

# find_cache APP FLAGS: prints the path of a cache that fits this build and this JDK, if there is one.
find_cache() {
    [ "${SLUICE_AOT:-}" != off ] || return 0
    folder=${XDG_CACHE_HOME:-${HOME:-/dev/null}/.cache}/sluice/aot
    place=$(echo "$1 $JAVA_HOME" | checksum)
    build=$({
        echo "$2"
        cat "$JAVA_HOME/release" "$1"/app/*.jar
        date -r "$JAVA_HOME/lib/modules" +%s
        date -r "$1/quarkus-run.jar" +%s
    } 2>/dev/null | checksum)
    cache=$folder/$place-$build.aot

    if [ ! -f "$cache" ] && mkdir -p "$folder" 2>/dev/null && [ -w "$folder" ]; then
        if [ "${SLUICE_AOT:-}" = wait ]; then
            (train "$1" "$2" wait) </dev/null >/dev/null 2>&1 ||
                echo "Sluice runs without an AOT cache; $folder/$place.log says why." >&2
        elif [ -z "$(find "$cache.failed" -mtime -1 2>/dev/null)" ] && ! memory_is_short; then
            # It must keep no pipe and no lock of the caller's open.
            (
                exec </dev/null >/dev/null 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-
                trap '' HUP
                train "$1" "$2" try
            ) &
        fi
    fi
    [ ! -f "$cache" ] || echo "$cache"
}

# train APP FLAGS wait|try: records a run of "sluice train", and puts the cache in place only once it is whole.
train() {
    cd "$folder" || return 1
    exec 9>lock
    lock 9 "$3" || return 1
    [ ! -f "$cache" ] || return 0
    rm -rf ./"$place"-* draft
    find . -type f -name '[0-9]*' -mtime +90 -exec rm -f {} +
    mkdir draft
    # The empty environment keeps the user's credentials, database and JVM options out of it.
    # shellcheck disable=SC2086
    if env -i LC_ALL="$LC_ALL" AWS_EC2_METADATA_DISABLED=true "$(command -v nice)" -n 19 "$JAVA_HOME/bin/java" $2 \
        -XX:+UseSerialGC -Xmx512m -Djava.io.tmpdir="$folder/draft" -XX:AOTCacheOutput=draft/cache \
        -jar "$1/quarkus-run.jar" train >"$place.log" 2>&1 && { sync draft/cache || sync; } && mv draft/cache "$cache"; then
        rm -rf draft
    else
        rm -rf draft
        : >"$cache.failed"
        return 1
    fi
}
