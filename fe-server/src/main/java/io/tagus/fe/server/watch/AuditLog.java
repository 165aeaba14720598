package io.tagus.fe.server.watch;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.engine.session.Events;
import java.time.Clock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Who logged in and who did what, as a line of JSON each. conf/log4j2.xml sends its logger to {@code log/audit.log}. */
public record AuditLog(Settings settings, Clock clock, Consumer<String> lines) implements Events.Listener {
    public static final Setting<Boolean> READS = Setting.flag(
                    "audit_log_reads",
                    false,
                    "Whether the audit log has every statement, and not only logins, changes and what was denied.")
            .asMutable();
    public static final String LOGGER = "io.tagus.audit";

    @Override
    public void on(Events.Login login) {
        lines.accept(entry("login", login.user(), login.host())
                .put("protocol", login.protocol())
                .put("state", login.admitted() ? "ADMITTED" : "REFUSED")
                .toString());
    }

    @Override
    public void on(Events.Ended statement) {
        ErrorCode error = statement.error();
        if (statement.changes() || (error != null && error.isDenial()) || settings.get(READS)) {
            lines.accept(entry("statement", statement.user(), statement.host())
                    .put("database", statement.database())
                    .put("queryId", statement.queryId())
                    .put("state", statement.state())
                    .put("error", error == null ? 0 : error.number())
                    .put("millis", statement.millis())
                    .put("sql", statement.text())
                    .toString());
        }
    }

    private ObjectNode entry(String event, String user, @Nullable String host) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("time", clock.instant().toString())
                .put("event", event)
                .put("user", user)
                .put("host", host);
    }
}
