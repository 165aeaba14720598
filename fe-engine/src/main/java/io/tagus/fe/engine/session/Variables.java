package io.tagus.fe.engine.session;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import io.tagus.fe.planner.context.SessionFacts.Constant;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The values of the system and user variables of one session, or the server's global ones. */
public final class Variables {
    private static final int MOST_USER_VARIABLES = 1024;
    private static final long MOST_USER_CHARACTERS = 16 << 20;

    private final ZoneId systemZone;
    /** Only those that differ from their defaults, by canonical name. */
    private final Map<String, Constant> system = new HashMap<>();

    private final Map<String, Constant> user = new HashMap<>();

    /** In the global variables, the values that settings gave. */
    private final Map<String, Constant> configured = new HashMap<>();

    private Variables(ZoneId systemZone) {
        this.systemZone = systemZone;
    }

    public static Variables defaults(ZoneId systemZone) {
        Variables variables = new Variables(systemZone);
        Constant zone = new Constant(TimeZones.name(systemZone), ColumnType.VARCHAR);
        variables.system.put(SystemVariables.SYSTEM_TIME_ZONE.name(), zone);
        variables.system.put(SystemVariables.TIME_ZONE.name(), zone);
        return variables;
    }

    public synchronized Variables copy() {
        Variables copy = new Variables(systemZone);
        copy.system.putAll(system);
        copy.user.putAll(user);
        return copy;
    }

    /** Those that differ from their defaults, by name. */
    public record Values(Map<String, Constant> system, Map<String, Constant> user) {}

    synchronized Values values() {
        return new Values(new HashMap<>(system), new HashMap<>(user));
    }

    synchronized void replace(Values values) {
        system.clear();
        system.putAll(values.system);
        user.clear();
        user.putAll(values.user);
    }

    /** The values that the server starts with. */
    public synchronized Variables defaults() {
        Variables defaults = defaults(systemZone);
        defaults.system.putAll(configured);
        return defaults;
    }

    synchronized void startWith(SystemVariable variable, long value) {
        configured.put(variable.name(), new Constant(value, variable.type()));
        system.putAll(configured);
    }

    public Constant system(String name) {
        return get(SystemVariables.named(name));
    }

    public synchronized Constant get(SystemVariable variable) {
        Constant value = system.get(variable.name());
        return value != null ? value : new Constant(variable.defaultValue(), variable.type());
    }

    public boolean flag(SystemVariable variable) {
        return number(variable) != 0;
    }

    public long number(SystemVariable variable) {
        return get(variable).value() instanceof Long number ? number : 0;
    }

    public Duration seconds(SystemVariable variable) {
        return Duration.ofSeconds(number(variable));
    }

    /** Checks a value and stores it. */
    public synchronized void set(SystemVariable variable, @Nullable Object value) {
        system.put(variable.name(), new Constant(variable.check(value), variable.type()));
    }

    /** Every system variable under each of its names, as SHOW VARIABLES prints it. */
    public SortedMap<String, String> listing() {
        SortedMap<String, String> listing = new TreeMap<>();
        SystemVariables.all()
                .forEach((name, variable) ->
                        listing.put(name, variable.show(get(variable).value())));
        return listing;
    }

    /** NULL if it was never set. */
    public synchronized Constant user(String name) {
        return user.getOrDefault(name.toLowerCase(Locale.ROOT), new Constant(null, ColumnType.VARCHAR));
    }

    public synchronized void setUser(String name, Constant value) {
        Map<String, Constant> changed = new HashMap<>(user);
        changed.put(name.toLowerCase(Locale.ROOT), value);
        long characters = changed.entrySet().stream()
                .mapToLong(entry -> entry.getKey().length() + length(entry.getValue()))
                .sum();
        if (changed.size() > MOST_USER_VARIABLES || characters > MOST_USER_CHARACTERS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "A session holds at most %s user variables, of %s characters in all. Reuse one, or set it to NULL.",
                    MOST_USER_VARIABLES, MOST_USER_CHARACTERS);
        }
        user.putAll(changed);
    }

    public ZoneId timeZone() {
        String name = String.valueOf(get(SystemVariables.TIME_ZONE).value());
        return name.equals(TimeZones.SYSTEM) ? systemZone : ZoneId.of(name);
    }

    /** The most rows that a SELECT with no LIMIT of its own sends to the client. */
    public OptionalLong selectLimit() {
        long limit = number(SystemVariables.SQL_SELECT_LIMIT);
        return limit == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(limit);
    }

    /** Has {@code have_ssl} say that the server offers TLS. */
    public synchronized void noteTls() {
        system.put(SystemVariables.HAVE_SSL.name(), new Constant("YES", ColumnType.VARCHAR));
    }

    /** Whether {@code sql_mode} has it. */
    public boolean hasMode(String mode) {
        return List.of(String.valueOf(system("sql_mode").value()).split(",", -1))
                .contains(mode);
    }

    public boolean showHiddenColumns() {
        return flag(SystemVariables.SHOW_HIDDEN_COLUMNS);
    }

    private static long length(Constant constant) {
        Object value = constant.value();
        return value == null ? 0 : ValueText.of(value).length();
    }
}
