package io.tagus.fe.cluster.table;

import io.tagus.fe.catalog.change.PartitionDefinition;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import java.util.List;
import java.util.Map;

/**
 * A table to be created. Its columns, keys and distribution are finished; its partitions and properties are as the user
 * gave them.
 *
 * @param partitions empty for an unpartitioned table
 */
public record TableDefinition(
        String database,
        String name,
        String comment,
        Schema schema,
        Table.Partitioning partitioning,
        Table.Distribution distribution,
        List<PartitionDefinition> partitions,
        Map<String, String> properties) {}
