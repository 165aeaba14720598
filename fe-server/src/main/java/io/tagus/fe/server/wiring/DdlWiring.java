package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.fe.engine.query.Queries;
import java.util.List;

/** Builds the statements that define tables, accounts and backends. */
public final class DdlWiring {
    public static final List<Setting<?>> SETTINGS = List.of();

    private DdlWiring() {}

    public static void wire(Core core, Queries queries) {}
}
