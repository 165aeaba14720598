package io.tagus.fe.engine.system;

import io.tagus.fe.parser.SqlParser;

/** The system tables that MySQL's drivers and tools read whatever the catalog holds. */
final class ClientTables {
    private ClientTables() {}

    static void register(TableDeclarations tables) {
        tables.add(
                "engines",
                "ENGINE SUPPORT COMMENT TRANSACTIONS XA SAVEPOINTS",
                (reader, rows) -> rows.add(ServerFacts.ENGINE_ROW.toArray()));
        tables.add(
                "character_sets",
                "CHARACTER_SET_NAME DEFAULT_COLLATE_NAME DESCRIPTION MAXLEN:int",
                (reader, rows) -> rows.add(ServerFacts.CHARACTER_SET_ROW.toArray()));
        tables.add(
                "collations",
                "COLLATION_NAME CHARACTER_SET_NAME ID:int IS_DEFAULT IS_COMPILED SORTLEN:int",
                (reader, rows) -> rows.add(ServerFacts.COLLATION_ROW.toArray()));
        tables.add(
                "collation_character_set_applicability",
                "COLLATION_NAME CHARACTER_SET_NAME",
                (reader, rows) -> rows.add(ServerFacts.COLLATION, ServerFacts.CHARACTER_SET));
        tables.add(
                "keywords",
                "WORD RESERVED:int",
                (reader, rows) -> SqlParser.keywords().forEach((word, reserved) -> rows.add(word, reserved ? 1 : 0)));
        registerEmpty(tables);
    }

    private static void registerEmpty(TableDeclarations tables) {
        tables.addEmpty("check_constraints", "CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME CHECK_CLAUSE");
        tables.addEmpty("column_privileges", """
                GRANTEE TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_NAME PRIVILEGE_TYPE
                IS_GRANTABLE""");
        tables.addEmpty("column_statistics", "SCHEMA_NAME TABLE_NAME COLUMN_NAME HISTOGRAM");
        tables.addEmpty("events", """
                EVENT_CATALOG EVENT_SCHEMA EVENT_NAME DEFINER TIME_ZONE EVENT_BODY EVENT_DEFINITION EVENT_TYPE
                EXECUTE_AT:time INTERVAL_VALUE INTERVAL_FIELD SQL_MODE STARTS:time ENDS:time STATUS ON_COMPLETION
                CREATED:time LAST_ALTERED:time LAST_EXECUTED:time EVENT_COMMENT ORIGINATOR:int CHARACTER_SET_CLIENT
                COLLATION_CONNECTION DATABASE_COLLATION""");
        tables.addEmpty("files", """
                FILE_ID:int FILE_NAME FILE_TYPE TABLESPACE_NAME TABLE_CATALOG TABLE_SCHEMA TABLE_NAME LOGFILE_GROUP_NAME
                LOGFILE_GROUP_NUMBER:int ENGINE FULLTEXT_KEYS DELETED_ROWS:int UPDATE_COUNT:int FREE_EXTENTS:int
                TOTAL_EXTENTS:int EXTENT_SIZE:int INITIAL_SIZE:int MAXIMUM_SIZE:int AUTOEXTEND_SIZE:int
                CREATION_TIME:time LAST_UPDATE_TIME:time LAST_ACCESS_TIME:time RECOVER_TIME:int TRANSACTION_COUNTER:int
                VERSION:int ROW_FORMAT TABLE_ROWS:int AVG_ROW_LENGTH:int DATA_LENGTH:int MAX_DATA_LENGTH:int
                INDEX_LENGTH:int DATA_FREE:int CREATE_TIME:time UPDATE_TIME:time CHECK_TIME:time CHECKSUM:int STATUS
                EXTRA""");
        tables.addEmpty("parameters", """
                SPECIFIC_CATALOG SPECIFIC_SCHEMA SPECIFIC_NAME ORDINAL_POSITION:int PARAMETER_MODE PARAMETER_NAME
                DATA_TYPE CHARACTER_MAXIMUM_LENGTH:int CHARACTER_OCTET_LENGTH:int NUMERIC_PRECISION:int
                NUMERIC_SCALE:int DATETIME_PRECISION:int CHARACTER_SET_NAME COLLATION_NAME DTD_IDENTIFIER
                ROUTINE_TYPE""");
        tables.addEmpty("plugins", """
                PLUGIN_NAME PLUGIN_VERSION PLUGIN_STATUS PLUGIN_TYPE PLUGIN_TYPE_VERSION PLUGIN_LIBRARY
                PLUGIN_LIBRARY_VERSION PLUGIN_AUTHOR PLUGIN_DESCRIPTION PLUGIN_LICENSE LOAD_OPTION""");
        tables.addEmpty("referential_constraints", """
                CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME UNIQUE_CONSTRAINT_CATALOG UNIQUE_CONSTRAINT_SCHEMA
                UNIQUE_CONSTRAINT_NAME MATCH_OPTION UPDATE_RULE DELETE_RULE TABLE_NAME REFERENCED_TABLE_NAME""");
        tables.addEmpty("routines", """
                SPECIFIC_NAME ROUTINE_CATALOG ROUTINE_SCHEMA ROUTINE_NAME ROUTINE_TYPE DATA_TYPE
                CHARACTER_MAXIMUM_LENGTH:int CHARACTER_OCTET_LENGTH:int NUMERIC_PRECISION:int NUMERIC_SCALE:int
                DATETIME_PRECISION:int CHARACTER_SET_NAME COLLATION_NAME DTD_IDENTIFIER ROUTINE_BODY ROUTINE_DEFINITION
                EXTERNAL_NAME EXTERNAL_LANGUAGE PARAMETER_STYLE IS_DETERMINISTIC SQL_DATA_ACCESS SQL_PATH SECURITY_TYPE
                CREATED:time LAST_ALTERED:time SQL_MODE ROUTINE_COMMENT DEFINER CHARACTER_SET_CLIENT
                COLLATION_CONNECTION DATABASE_COLLATION""");
        tables.addEmpty("triggers", """
                TRIGGER_CATALOG TRIGGER_SCHEMA TRIGGER_NAME EVENT_MANIPULATION EVENT_OBJECT_CATALOG EVENT_OBJECT_SCHEMA
                EVENT_OBJECT_TABLE ACTION_ORDER:int ACTION_CONDITION ACTION_STATEMENT ACTION_ORIENTATION ACTION_TIMING
                ACTION_REFERENCE_OLD_TABLE ACTION_REFERENCE_NEW_TABLE ACTION_REFERENCE_OLD_ROW ACTION_REFERENCE_NEW_ROW
                CREATED:time SQL_MODE DEFINER CHARACTER_SET_CLIENT COLLATION_CONNECTION DATABASE_COLLATION""");
    }
}
