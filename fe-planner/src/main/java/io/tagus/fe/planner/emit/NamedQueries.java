package io.tagus.fe.planner.emit;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The queries of a statement's WITH clause. */
final class NamedQueries {
    private final Map<String, String> texts = new HashMap<>();
    private final Map<String, Set<String>> reads = new HashMap<>();
    private Set<String> readNow = new LinkedHashSet<>();

    boolean has(String name) {
        return texts.containsKey(name);
    }

    /** Notes that the query which is being written reads another. */
    void read(String name) {
        readNow.add(name);
    }

    void write(String name, Supplier<String> query) {
        Set<String> outer = readNow;
        readNow = new LinkedHashSet<>();
        texts.put(name, query.get());
        reads.put(name, readNow);
        readNow = outer;
    }

    /** The statement's body, after the queries that it reads, each after those that it reads in turn. */
    String before(String body) {
        Set<String> ordered = new LinkedHashSet<>();
        readNow.forEach(name -> add(name, ordered));
        return ordered.isEmpty()
                ? body
                : ordered.stream()
                        .map(name -> name + " AS MATERIALIZED (" + texts.get(name) + ")")
                        .collect(Collectors.joining(", ", "WITH ", " " + body));
    }

    private void add(String name, Set<String> ordered) {
        if (!ordered.contains(name)) {
            Objects.requireNonNull(reads.get(name)).forEach(read -> add(read, ordered));
            ordered.add(name);
        }
    }
}
