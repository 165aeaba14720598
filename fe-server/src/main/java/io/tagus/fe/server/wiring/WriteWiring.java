package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.write.Writes;
import java.util.List;

/** Builds transactions, the write statements, compaction and file collection. */
public final class WriteWiring {
    public static final List<Setting<?>> SETTINGS = List.of();

    private WriteWiring() {}

    public static Writes wire(Core core, Queries queries) {
        return new Writes();
    }
}
