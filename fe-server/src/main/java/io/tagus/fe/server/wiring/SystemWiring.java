package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.fe.engine.query.Queries;
import java.util.List;

/** Builds information_schema and the SHOW statements. */
public final class SystemWiring {
    public static final List<Setting<?>> SETTINGS = List.of();

    private SystemWiring() {}

    public static void wire(Core core, Queries queries) {}
}
