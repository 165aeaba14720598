package io.tagus.fe.parser.statement;

import java.util.Map;

/** CREATE, ALTER and DROP DATABASE. */
public sealed interface DatabaseStatement extends Statement {
    record CreateDatabase(String name, boolean ifNotExists, Map<String, String> properties)
            implements DatabaseStatement {}

    /** {@code ALTER DATABASE d SET [PROPERTIES] (...) [CASCADE]}. */
    record SetDatabaseProperties(String name, Map<String, String> properties, boolean cascade)
            implements DatabaseStatement {}

    record RenameDatabase(String name, String newName) implements DatabaseStatement {}

    record DropDatabase(String name, boolean ifExists) implements DatabaseStatement {}
}
