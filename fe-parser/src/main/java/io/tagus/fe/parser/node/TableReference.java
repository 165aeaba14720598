package io.tagus.fe.parser.node;

import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A FROM item that names something: a table, view, stream, common table expression or table function. */
public final class TableReference extends Leaf {
    private final ObjectName name;
    private final List<String> partitions;
    private final boolean temporary;
    private final @Nullable Modifier modifier;
    private final @Nullable AsOf asOf;
    private final @Nullable Map<String, String> functionArguments;

    /**
     * What follows {@code @}, as in {@code s@snapshot()}.
     *
     * @param name in lower case
     */
    public record Modifier(String name, Map<String, String> arguments) {}

    /** The moment at which a table is read. */
    public sealed interface AsOf {}

    /** {@code FOR VERSION AS OF}. */
    public record Version(long tso) implements AsOf {}

    /** {@code FOR TIME AS OF}, as written. */
    public record Time(String text) implements AsOf {}

    public TableReference(
            ObjectName name,
            List<String> partitions,
            boolean temporary,
            @Nullable Modifier modifier,
            @Nullable AsOf asOf,
            @Nullable Map<String, String> functionArguments,
            SqlParserPos position) {
        super(position);
        this.name = name;
        this.partitions = List.copyOf(partitions);
        this.temporary = temporary;
        this.modifier = modifier;
        this.asOf = asOf;
        this.functionArguments = functionArguments;
    }

    public static TableReference of(ObjectName name) {
        return of(name, List.of());
    }

    public static TableReference of(ObjectName name, List<String> partitions) {
        return new TableReference(name, partitions, false, null, null, null, SqlParserPos.ZERO);
    }

    /** For a table function, its name in lower case. */
    public ObjectName name() {
        return name;
    }

    /** Those of {@code PARTITION (...)}; empty for all. */
    public List<String> partitions() {
        return partitions;
    }

    /** Whether the partitions are temporary ones. */
    public boolean isTemporary() {
        return temporary;
    }

    public @Nullable AsOf asOf() {
        return asOf;
    }

    public @Nullable Modifier modifier() {
        return modifier;
    }

    /** The arguments of a table function such as {@code tasks("type" = "mv")}; null if this is no function. */
    public @Nullable Map<String, String> functionArguments() {
        return functionArguments;
    }

    /** Whether this asks for a relation as it is now: not its past, its changes or its temporary partitions. */
    public boolean isCurrentRows() {
        return !temporary && modifier == null && asOf == null && functionArguments == null;
    }

    /** Whether this is one word and nothing else, as a reference to a common table expression is. */
    public boolean isBareName() {
        return name.database() == null
                && partitions.isEmpty()
                && modifier == null
                && asOf == null
                && functionArguments == null;
    }

    @Override
    String text() {
        return name
                + (functionArguments == null ? "" : functionArguments.toString())
                + (modifier == null ? "" : "@" + modifier.name() + modifier.arguments())
                + (asOf == null ? "" : " FOR " + asOf)
                + (temporary ? " TEMPORARY" : "")
                + (partitions.isEmpty() ? "" : " PARTITION " + partitions);
    }
}
