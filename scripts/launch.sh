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

# The optimising compiler costs more than it saves, since Assay mostly waits for disks and agents.
# The quick one is cheap, and so it starts early.
# Without -Xlog:disable, the JVM's notes on its cache would go to standard output.
options='-XX:+UseSerialGC -XX:+UseCompactObjectHeaders -Xms48m -Xmn24m -XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=0.25'
options="$options -XX:-UsePerfData -Xlog:disable"

# A cache of loaded classes, made once from a rehearsal, halves the time of a short command.
cache=$app/${jdk##*/}.aot
if [ ! -e "$cache.tried" ] && mkdir "$cache.tried" 2>/dev/null; then
    echo "assay: preparing for fast starts; this happens once" >&2
    # shellcheck disable=SC2086
    if "$jdk/bin/java" $options -XX:AOTCacheOutput="$cache.tried/new" -Dassay.home="$home" \
        -cp "$app/assay.jar" dev.assay.cli.Rehearsal </dev/null >"$cache.tried/log" 2>&1; then
        mv "$cache.tried/new" "$cache" 2>/dev/null || true
    fi
fi

classes=$app/assay.jar
case " $* " in *" --temporal"*)
    classes="$classes:$app/temporal/*"
    options="$options --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow"
    ;;
esac

# shellcheck disable=SC2086
exec "$jdk/bin/java" $options -XX:AOTCache="$cache" -Dassay.home="$home" -Dassay.terminal="$terminal" \
    -cp "$classes" dev.assay.cli.Main "$@"
