package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.write.Writes;
import java.util.List;

/** Builds streams, materialized views and their jobs. */
public final class ViewWiring {
    public static final List<Setting<?>> SETTINGS = List.of();

    private ViewWiring() {}

    public static void wire(Core core, Queries queries, Writes writes) {}
}
