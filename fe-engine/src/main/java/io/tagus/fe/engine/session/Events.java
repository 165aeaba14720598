package io.tagus.fe.engine.session;

import io.tagus.common.ErrorCode;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Tells listeners of each login and each statement that ends, on its thread. They must be quick. */
public final class Events {
    /** Hears of them. */
    public interface Listener {
        void on(Login login);

        void on(Ended statement);
    }

    /** @param protocol MYSQL or HTTP */
    public record Login(String user, String host, String protocol, boolean admitted) {}

    /**
     * A statement.
     *
     * @param host null for the server's own work, such as a refresh
     * @param text its start, with passwords and keys masked
     * @param state as the query log has it
     * @param changes whether it was one that changes rows, the catalog, the server or another session
     */
    public record Ended(
            String queryId,
            String user,
            @Nullable String host,
            @Nullable String database,
            String text,
            String state,
            @Nullable ErrorCode error,
            long millis,
            boolean changes) {}

    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    public void add(Listener listener) {
        listeners.add(listener);
    }

    void tell(Login login) {
        listeners.forEach(listener -> listener.on(login));
    }

    void tell(Ended statement) {
        listeners.forEach(listener -> listener.on(statement));
    }
}
