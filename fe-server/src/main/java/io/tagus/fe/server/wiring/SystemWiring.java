package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.statement.show.AccountListings;
import io.tagus.fe.engine.statement.show.BackendListing;
import io.tagus.fe.engine.statement.show.DefinitionListings;
import io.tagus.fe.engine.statement.show.Listings;
import io.tagus.fe.engine.statement.show.PlacementListings;
import io.tagus.fe.engine.statement.show.SchemaListings;
import io.tagus.fe.engine.statement.show.ServerListings;
import io.tagus.fe.engine.statement.show.ShowHandler;
import io.tagus.fe.engine.system.InformationSchema;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.planner.context.SystemTables;
import java.util.List;

/** Builds information_schema and the SHOW statements. */
public final class SystemWiring {
    public static final List<Setting<?>> SETTINGS = List.of();

    private SystemWiring() {}

    public static void wire(Core core, Queries queries) {
        SystemTables tables = core.systemTables();
        InformationSchema.register(tables, core.cluster());

        Listings listings = core.listings();
        new SchemaListings(tables).register(listings);
        new DefinitionListings(tables, new SqlParser()).register(listings);
        new PlacementListings(tables, core.cluster()).register(listings);
        new ServerListings(core.settings()).register(listings);
        AccountListings.register(listings);
        listings.register(Show.Kind.BACKENDS, new BackendListing(core.cluster()));
        core.handlers().add(Show.class, new ShowHandler(listings, queries));
    }
}
