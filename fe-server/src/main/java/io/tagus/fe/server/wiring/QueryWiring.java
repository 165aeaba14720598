package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.fe.engine.query.Queries;
import java.util.List;

/** Builds what plans and runs queries. */
public final class QueryWiring {
    public static final List<Setting<?>> SETTINGS = List.of();

    private QueryWiring() {}

    public static Queries wire(Core core) {
        return new Queries();
    }
}
