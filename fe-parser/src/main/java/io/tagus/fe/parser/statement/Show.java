package io.tagus.fe.parser.statement;

import static java.util.Objects.requireNonNull;

import io.tagus.fe.parser.node.ObjectName;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Any SHOW statement, or DESCRIBE.
 *
 * @param full whether FULL was given, or ALL for GRANTS
 * @param database the one after FROM or IN, the one that qualifies the name, or that of SHOW CREATE DATABASE
 * @param name the table, view, stream or repository; the id of SHOW TABLET; the user of SHOW PROPERTY; the path of SHOW PROC
 * @param account the one of SHOW GRANTS FOR; null for the current user
 */
public record Show(
        Kind kind,
        boolean full,
        @Nullable String database,
        @Nullable String name,
        @Nullable Account account,
        List<String> partitions,
        Filter filter)
        implements Statement {

    /** What is shown. */
    public enum Kind {
        ALTER_TABLE_COLUMN,
        BACKENDS,
        BACKUP,
        CATALOGS,
        CATALOG_BACKUP,
        CATALOG_RECYCLE_BIN,
        CHARSET,
        COLLATION,
        COLUMNS,
        CREATE_DATABASE,
        CREATE_MATERIALIZED_VIEW,
        CREATE_STREAM,
        CREATE_TABLE,
        CREATE_VIEW,
        DATABASES,
        DESCRIBE,
        DYNAMIC_PARTITION_TABLES,
        ENGINES,
        ERRORS,
        EVENTS,
        FRONTEND_CONFIG,
        FRONTENDS,
        FUNCTIONS,
        GLOBAL_STATUS,
        GLOBAL_VARIABLES,
        GRANTS,
        INDEX,
        PARTITIONS,
        TEMPORARY_PARTITIONS,
        PLUGINS,
        PRIVILEGES,
        PROC,
        PROCESSLIST,
        PROPERTY,
        REPLICA_DISTRIBUTION,
        REPLICA_STATUS,
        REPOSITORIES,
        RESOURCES,
        RESTORE,
        ROLES,
        ROUTINE_STATUS,
        SNAPSHOT,
        STATUS,
        STREAMS,
        TABLES,
        TABLET,
        TABLETS,
        TABLE_STATUS,
        TRIGGERS,
        VARIABLES,
        VIEWS,
        WARNINGS
    }

    /** The clauses that any SHOW may end with. */
    public record Filter(
            @Nullable String like,
            @Nullable SqlNode where,
            List<SqlNode> orderBy,
            @Nullable SqlNode offset,
            @Nullable SqlNode limit) {
        public static final Filter NONE = new Filter(null, null, List.of(), null, null);
    }

    /** The object of a kind that names one. */
    public ObjectName object() {
        return new ObjectName(database, requireNonNull(name, "name"));
    }
}
