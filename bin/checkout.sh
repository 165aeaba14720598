# The part of bin/tagus that only a checkout needs: it builds first if a source is newer than the build.

modules=(common be-api be-node fe-parser fe-catalog fe-cluster fe-planner fe-engine fe-server)
# The libraries' jars. Maven writes this file last, so its time is the time of the build.
libraries=$home/fe-server/target/libraries.classpath
spark=$home/be-spark/target
launch=$home/fe-server/target/launch

is_built() {
    [[ -f $libraries && -f $spark/libraries.classpath ]] || return 1
    local module jar jars sources=("$home/pom.xml")
    for module in "${modules[@]}" be-spark; do
        [[ -d $home/$module/target/classes ]] || return 1
        sources+=("$home/$module/pom.xml" "$home/$module/src/main")
    done
    IFS=: read -ra jars <<<"$(<"$libraries"):$(<"$spark/libraries.classpath")"
    for jar in "${jars[@]}"; do
        [[ -f $jar ]] || return 1
    done
    [[ -z $(find "${sources[@]}" -newer "$libraries" -print -quit) ]]
}

build() {
    command -v mvn >/dev/null || fail "Tagus must be built, and Maven (mvn) is not on the PATH."
    echo "Building Tagus..." >&2
    (cd "$home" && mvn -B -q -pl fe-server -am process-classes </dev/null >&2) || fail "The build failed."
}

# Only the classes of jars can be archived. The jar is replaced whole, since running servers have the old one open.
pack() {
    local module contents=()
    for module in "${modules[@]}"; do
        contents+=(-C "$home/$module/target/classes" .)
    done
    mkdir -p "$launch" && rm -f "$launch/classes.jsa" &&
        "${JAVA_HOME:+$JAVA_HOME/bin/}jar" -c -0 -f "$launch/new.jar" "${contents[@]}" && mv "$launch/new.jar" "$launch/tagus.jar"
}

# Like locate_release.
locate_build() {
    is_built || build
    spark_path=$spark/classes:$(<"$spark/libraries.classpath")
    if [[ $launch/tagus.jar -nt $libraries ]] || pack 2>/dev/null; then
        classpath=$launch/tagus.jar:$(<"$libraries")
        archive=$launch/classes.jsa
    else
        local module
        classpath=$(<"$libraries")
        for module in "${modules[@]}"; do
            classpath=$home/$module/target/classes:$classpath
        done
        archive=
    fi
}
