# Starts Assay. Sourced with $home, $jdk and $app, which is the folder of assay.jar.

# Java takes the encoding of file names and arguments from the locale.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
    *[Uu][Tt][Ff]-8* | *[Uu][Tt][Ff]8*) ;;
    *) export LC_ALL=C.UTF-8 ;;
esac

terminal=
for stream in 0 1 2; do
    if [ -t $stream ]; then terminal=$terminal$stream; fi
done
# Java cannot ask for the window's width either.
size=
case $terminal in
    *2) size=$(stty size <&2 2>/dev/null) || true ;;
    *1) { size=$(stty size <&3 2>/dev/null) || true; } 3>&1 ;;
esac

# The optimising compiler costs more than it saves, since Assay mostly waits for disks and agents.
# The quick one is cheap, and so it starts early and inlines little. With profiles in the cache, it
# would also compile all that the training run used, which a short command never earns back.
options='-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=0.25 -XX:C1MaxInlineSize=12 -XX:C1MaxInlineLevel=3'
options="$options -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining"
options="$options -XX:+UseSerialGC -XX:+UseCompactObjectHeaders -Xms32m -Xmn8m"
# Without -Xlog:disable, the JVM's notes on its cache would go to standard output.
options="$options -XX:-UsePerfData -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:CompressedClassSpaceSize=64m"
# Native access lets many attempts share one sync.
options="$options --enable-native-access=ALL-UNNAMED"

cache=$app/${jdk##*/}.aot

# Java exits 1 if it cannot start, and 1 means that the gate blocks. So a start is tried first, with
# less room than there is, since threads need more of it later.
# shellcheck disable=SC3045
room=$(ulimit -v)
[ "$room" = unlimited ] || export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-1}"
# shellcheck disable=SC2086,SC3045
if ! refusal=$({
    [ "$room" = unlimited ] || ulimit -v $((room * 3 / 4))
    # A jar that has made its cache is known to load, and opening it is a third of the trial's time.
    if [ -e "$cache" ] && [ -r "$app/assay.jar" ]; then set -- --version; else set -- --dry-run dev.assay.cli.Main; fi
    exec "$jdk/bin/java" $options -Xint -XX:+SuppressFatalErrorMessage -cp "$app/assay.jar" "$@"
} 2>&1 </dev/null); then
    printf 'error: Java cannot start, so nothing was run\n%s\n' "$refusal" | sed '2,$s/^/  /' >&2
    [ "$room" = unlimited ] || echo "  Memory is limited to $room kB here; raise that with ulimit -v." >&2
    exit 2
fi

# A cache of loaded classes, made once from a training run, halves the time of a short command.
if [ ! -e "$cache.tried" ] && mkdir "$cache.tried" 2>/dev/null; then
    echo "assay: preparing for fast starts; this happens once" >&2
    # shellcheck disable=SC2086
    if "$jdk/bin/java" $options -XX:AOTCacheOutput="$cache.tried/new" -Dassay.home="$home" \
        -cp "$app/assay.jar" dev.assay.cli.StartupTraining </dev/null >"$cache.tried/log" 2>&1; then
        mv "$cache.tried/new" "$cache" 2>/dev/null || true
    fi
fi

classes=$app/assay.jar
case " $* " in *" --temporal"*)
    classes="$classes:$app/temporal/*"
    options="$options --sun-misc-unsafe-memory-access=allow"
    ;;
esac

# Java would also exit 1 after a fatal error of its own, and leave a report in the user's folder.
# shellcheck disable=SC2086
exec "$jdk/bin/java" $options -XX:AOTCache="$cache" -Dassay.home="$home" -Dassay.terminal="$terminal" -Dassay.columns="${size#* }" \
    -XX:OnError='kill -9 %p' -XX:ErrorFile="${TMPDIR:-/tmp}/assay-java-error-%p.log" -XX:-DumpReplayDataOnError \
    -cp "$classes" dev.assay.cli.Main "$@"
