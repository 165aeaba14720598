package io.tagus.fe.planner.context;

import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The system tables and table functions by name, in any letter case. Filled while the server is wired. */
public final class SystemTables {
    public static final String SCHEMA = "information_schema";

    private final SortedMap<String, SystemTable> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final SortedMap<String, SystemTable.Function> functions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public void addTable(String name, SystemTable table) {
        tables.put(name, table);
    }

    public void addFunction(String name, SystemTable.Function function) {
        functions.put(name, function);
    }

    public SortedMap<String, SystemTable> tables() {
        return Collections.unmodifiableSortedMap(tables);
    }

    public Set<String> functionNames() {
        return Collections.unmodifiableSet(functions.keySet());
    }

    public Optional<SystemTable> table(String name) {
        return Optional.ofNullable(tables.get(name));
    }

    public Optional<SystemTable.Function> function(String name) {
        return Optional.ofNullable(functions.get(name));
    }
}
