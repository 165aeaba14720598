package io.tagus.fe.parser.statement;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One clause of ALTER TABLE. */
public sealed interface AlterAction {
    /** The partition's properties hold those written before and after the distribution. */
    record AddPartition(
            PartitionClause.Named partition,
            boolean ifNotExists,
            @Nullable DistributionClause distribution) implements AlterAction {}

    record DropPartition(String name, boolean ifExists) implements AlterAction {}

    /** @param names empty for {@code (*)} */
    record ModifyPartitions(List<String> names, Map<String, String> properties) implements AlterAction {}

    record RenamePartition(String name, String newName) implements AlterAction {}

    record SetProperties(Map<String, String> properties) implements AlterAction {}

    record Rename(String newName) implements AlterAction {}

    record ModifyComment(String comment) implements AlterAction {}
}
