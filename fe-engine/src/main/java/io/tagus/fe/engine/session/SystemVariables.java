package io.tagus.fe.engine.session;

import static io.tagus.fe.engine.session.SystemVariable.choice;
import static io.tagus.fe.engine.session.SystemVariable.flag;
import static io.tagus.fe.engine.session.SystemVariable.number;
import static io.tagus.fe.engine.session.SystemVariable.text;

import io.tagus.common.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every system variable. */
public final class SystemVariables {
    /** Drivers choose their metadata queries by this, and those for 5.7 are the ones that Doris's dialect answers. */
    public static final String SERVER_VERSION = "5.7.99";

    public static final int MAX_PACKET_BYTES = 64 << 20;

    /** Dump tools and pools cannot work without setting this level, so it is taken, with a warning. */
    public static final String REPEATABLE_READ = "REPEATABLE-READ";

    public static final String CHARACTER_SET = "utf8mb4";
    public static final String COLLATION = "utf8mb4_0900_bin";

    private static final long YEAR_SECONDS = 365L * 24 * 3600;
    private static final Pattern UTF8_NAME = Pattern.compile("utf8(mb[34])?|binary");
    private static final Pattern UTF8_COLLATION = Pattern.compile("utf8(mb[34])?_\\w+|binary");

    public static final SystemVariable AUTOCOMMIT = flag("autocommit", true);
    public static final SystemVariable TIME_ZONE = text("time_zone", TimeZones.SYSTEM, TimeZones::normalize);
    public static final SystemVariable SYSTEM_TIME_ZONE =
            text("system_time_zone", "UTC").readOnly();
    static final SystemVariable HAVE_SSL = text("have_ssl", "DISABLED");
    public static final SystemVariable MAX_ALLOWED_PACKET = number("max_allowed_packet", MAX_PACKET_BYTES);
    public static final SystemVariable SQL_SELECT_LIMIT = number("sql_select_limit", Long.MAX_VALUE, 0, Long.MAX_VALUE);
    public static final SystemVariable SHOW_HIDDEN_COLUMNS = flag("show_hidden_columns", false);
    public static final SystemVariable DISABLE_COLOCATE_PLAN = flag("disable_colocate_plan", false);
    public static final SystemVariable EXECUTION_ENGINE =
            choice("execution_engine", List.of("auto", "duckdb", "spark"));
    public static final SystemVariable INSERT_STRICT = flag("enable_insert_strict", true);
    public static final SystemVariable PARTIAL_UPDATE = flag("enable_unique_key_partial_update", false);
    public static final SystemVariable AUTO_CREATE_WHEN_OVERWRITE = flag("enable_auto_create_when_overwrite", false);
    public static final SystemVariable UNIQUE_CHECKS = flag("unique_checks", true);
    public static final SystemVariable FOREIGN_KEY_CHECKS = flag("foreign_key_checks", true);
    public static final SystemVariable READ_ONLY = flag("transaction_read_only", false);
    public static final SystemVariable ISOLATION =
            choice("transaction_isolation", List.of("READ-COMMITTED", "READ-UNCOMMITTED", REPEATABLE_READ));
    public static final SystemVariable QUERY_TIMEOUT = number("query_timeout", 900, 0, YEAR_SECONDS);
    public static final SystemVariable MAX_EXECUTION_TIME = number("max_execution_time", 0, 0, YEAR_SECONDS * 1000);
    public static final SystemVariable INSERT_TIMEOUT = number("insert_timeout", 14_400, 0, YEAR_SECONDS);
    public static final SystemVariable WAIT_TIMEOUT = number("wait_timeout", 28_800, 1, YEAR_SECONDS);
    public static final SystemVariable NET_READ_TIMEOUT = number("net_read_timeout", 600, 1, YEAR_SECONDS);
    public static final SystemVariable NET_WRITE_TIMEOUT = number("net_write_timeout", 600, 1, YEAR_SECONDS);

    private static final List<SystemVariable> HONOURED = List.of(
            AUTOCOMMIT,
            TIME_ZONE,
            SQL_SELECT_LIMIT,
            SHOW_HIDDEN_COLUMNS,
            DISABLE_COLOCATE_PLAN,
            EXECUTION_ENGINE,
            INSERT_STRICT,
            PARTIAL_UPDATE,
            AUTO_CREATE_WHEN_OVERWRITE,
            UNIQUE_CHECKS,
            FOREIGN_KEY_CHECKS,
            READ_ONLY,
            ISOLATION,
            QUERY_TIMEOUT,
            MAX_EXECUTION_TIME,
            INSERT_TIMEOUT,
            WAIT_TIMEOUT,
            NET_READ_TIMEOUT,
            NET_WRITE_TIMEOUT,
            text("sql_mode", SqlModes.DEFAULT, SqlModes::normalize),
            characterSet("character_set_client"),
            characterSet("character_set_connection"),
            characterSet("character_set_database"),
            characterSet("character_set_results").nullable(),
            characterSet("character_set_server"),
            collation("collation_connection"),
            collation("collation_database"),
            collation("collation_server"));

    private static final List<SystemVariable> FACTS = List.of(
            SYSTEM_TIME_ZONE,
            text("version", SERVER_VERSION),
            text("version_comment", "Tagus"),
            text("version_compile_machine", System.getProperty("os.arch", "")),
            text("version_compile_os", System.getProperty("os.name", "")),
            text("license", "Apache License, Version 2.0"),
            text("init_connect", ""),
            text("character_set_system", CHARACTER_SET),
            text("character_set_filesystem", "binary"),
            text("have_query_cache", "NO"),
            HAVE_SSL,
            text("gtid_mode", "OFF"),
            number("protocol_version", 10),
            number("lower_case_table_names", 0),
            MAX_ALLOWED_PACKET,
            number("net_buffer_length", 16_384),
            number("query_cache_size", 0),
            flag("local_infile", true),
            flag("performance_schema", false),
            flag("read_only", false));

    /** Another value would change answers, so it is refused. */
    private static final List<SystemVariable> FIXED = List.of(
            flag("allow_resource_tag_downgrade", false).fixed("a query never leaves its user's resource groups"),
            flag("enable_decimal256", false).fixed("a DECIMAL has at most 38 digits"),
            flag("enable_strict_cast", false).fixed("a CAST that fails gives NULL"),
            flag("skip_delete_sign", false).fixed("deleted rows are never read"),
            flag("skip_delete_bitmap", false).fixed("replaced rows are never read"),
            flag("skip_delete_predicate", false).fixed("deleted rows are never read"),
            flag("skip_storage_engine_merge", false).fixed("replaced rows are never read"),
            flag("skip_missing_version", false).fixed("only complete replicas are read"),
            flag("skip_bad_tablet", false).fixed("a query reads every tablet or fails"),
            flag("dry_run_query", false).fixed("use EXPLAIN, or COUNT(*)"),
            flag("sql_safe_updates", false).fixed("UPDATE and DELETE do not check for a key in WHERE"),
            flag("sql_auto_is_null", false).fixed("IS NULL matches only NULL"),
            flag("sql_quote_show_create", true).fixed("SHOW CREATE always quotes names"),
            text("sql_dialect", "doris").fixed("the server reads one dialect"),
            text("group_commit", "off_mode").fixed("a write is answered once it has committed"),
            text("lc_time_names", "en_US").fixed("days and months have English names"),
            number("div_precision_increment", 4).fixed("division adds 4 digits to a DECIMAL"),
            number("auto_increment_increment", 1).fixed("AUTO_INCREMENT counts by 1"),
            number("auto_increment_offset", 1).fixed("a column's AUTO_INCREMENT(n) sets its start"));

    /** Switches of MySQL and Doris that clients and scripts set, and that change no answer. They are only stored. */
    private static final List<SystemVariable> WITHOUT_EFFECT = List.of(
            flag("disable_join_reorder", false),
            flag("disable_streaming_preaggregations", false),
            flag("enable_bucket_shuffle_join", true),
            flag("enable_common_expr_pushdown", true),
            flag("enable_fallback_to_original_planner", false),
            flag("enable_file_cache", false),
            flag("enable_fold_constant_by_be", false),
            flag("enable_local_shuffle", true),
            flag("enable_materialized_view_rewrite", false),
            flag("enable_nereids_distribute_planner", true),
            flag("enable_nereids_dml", true),
            flag("enable_nereids_planner", true),
            flag("enable_nereids_timeout", true),
            flag("enable_parallel_scan", true),
            flag("enable_pipeline_engine", true),
            flag("enable_pipeline_x_engine", true),
            flag("enable_profile", false),
            flag("enable_query_cache", false),
            flag("enable_runtime_filter_prune", true),
            flag("enable_spill", false),
            flag("enable_sql_cache", false),
            flag("enable_vectorized_engine", true),
            flag("explicit_defaults_for_timestamp", true),
            flag("forward_to_master", true),
            flag("sql_log_bin", true),
            flag("sql_notes", true),
            flag("sql_warnings", false),
            number("batch_size", 4064),
            number("group_concat_max_len", Integer.MAX_VALUE),
            number("information_schema_stats_expiry", 0),
            number("interactive_timeout", 28_800),
            number("parallel_fragment_exec_instance_num", 1),
            number("parallel_pipeline_task_num", 0),
            number("profile_level", 1),
            number("runtime_filter_wait_time_ms", 1000),
            text("default_storage_engine", "OLAP"),
            text("disable_nereids_rules", ""),
            text("exec_mem_limit", "2147483648"),
            text("ignore_shape_nodes", ""),
            text("optimizer_switch", ""),
            text("query_cache_type", "OFF"),
            text("runtime_filter_mode", "GLOBAL"),
            text("runtime_filter_type", "IN_OR_BLOOM_FILTER"),
            text("session_track_system_variables", ""));

    private static final Map<String, SystemVariable> BY_NAME = index();

    private SystemVariables() {}

    /** Finds a variable in any letter case. Doris's prefix {@code experimental_} is allowed before any name. */
    public static SystemVariable named(String name) {
        SystemVariable variable = BY_NAME.get(name.toLowerCase(Locale.ROOT).replaceFirst("^experimental_", ""));
        if (variable == null) {
            throw ErrorCode.UNKNOWN_VARIABLE.error(
                    "Unknown system variable '%s'. SHOW VARIABLES lists those that exist.", name);
        }
        return variable;
    }

    static Map<String, SystemVariable> all() {
        return BY_NAME;
    }

    private static Map<String, SystemVariable> index() {
        Map<String, SystemVariable> index = new HashMap<>();
        Stream.of(HONOURED, FIXED, WITHOUT_EFFECT)
                .flatMap(List::stream)
                .forEach(variable -> index.put(variable.name(), variable));
        FACTS.forEach(variable -> index.put(variable.name(), variable.readOnly()));
        index.put("tx_isolation", ISOLATION);
        index.put("tx_read_only", READ_ONLY);
        return Map.copyOf(index);
    }

    private static SystemVariable characterSet(String name) {
        return text(name, CHARACTER_SET, text -> utf8("Character set", text, UTF8_NAME));
    }

    private static SystemVariable collation(String name) {
        return text(name, COLLATION, text -> utf8("Collation", text, UTF8_COLLATION));
    }

    private static String utf8(String what, String text, Pattern names) {
        String name = text.toLowerCase(Locale.ROOT);
        if (!names.matcher(name).matches()) {
            throw ErrorCode.UNSUPPORTED.error("%s '%s' is not supported: all text is UTF-8. Use utf8mb4.", what, text);
        }
        return name;
    }
}
