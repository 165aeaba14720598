package io.tagus.fe.engine.statement.show;

import io.tagus.common.ErrorCode;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.parser.statement.Show;
import java.util.EnumMap;
import java.util.Map;

/** The listing of each kind of SHOW. Filled while the server is wired. */
public final class Listings {
    private final Map<Show.Kind, Listing> listings = new EnumMap<>(Show.Kind.class);

    public void register(Show.Kind kind, Listing listing) {
        if (listings.putIfAbsent(kind, listing) != null) {
            throw new IllegalStateException("Two listings for " + kind);
        }
    }

    Report list(Show show, Execution execution) {
        Listing listing = listings.get(show.kind());
        if (listing == null) {
            throw ErrorCode.UNSUPPORTED.error(
                    "SHOW %s is not supported", show.kind().name().replace('_', ' '));
        }
        return listing.list(show, execution);
    }
}
