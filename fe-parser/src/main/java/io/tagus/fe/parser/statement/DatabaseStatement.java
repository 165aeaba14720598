package io.tagus.fe.parser.statement;

import java.util.Map;

/** CREATE, ALTER and DROP DATABASE. */
public sealed interface DatabaseStatement extends Statement {
    /** @param collated whether it names a collation that does not compare bytes */
    record CreateDatabase(String name, boolean ifNotExists, Map<String, String> properties, boolean collated)
            implements DatabaseStatement {}

    /** {@code ALTER DATABASE d SET [PROPERTIES] (...) [CASCADE]}. */
    record SetDatabaseProperties(String name, Map<String, String> properties, boolean cascade)
            implements DatabaseStatement {}

    record RenameDatabase(String name, String newName) implements DatabaseStatement {}

    record DropDatabase(String name, boolean ifExists) implements DatabaseStatement {}
}
