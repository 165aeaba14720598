package io.tagus.fe.planner.scan;

import io.tagus.be.api.file.Field;
import io.tagus.be.api.query.ColumnFilter;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.fe.catalog.model.Tablet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a backend reads, for one scan, a table whose files it has to fetch.
 *
 * @param repository null for the shared storage
 * @param filters the row groups in which no row can pass one of these need not be fetched
 */
public record RemoteRead(@Nullable RepositoryLocation repository, List<ColumnFilter> filters) {
    /** Whether a scan is of live rows that are fetched, so that it pays to skip row groups. */
    public static boolean suits(TabletScan scan) {
        return scan.mount().isPresent() || (!scan.isChanges() && scan.tablets().anyMatch(Tablet::shared));
    }

    public boolean tests(Field field) {
        return filters.stream().anyMatch(filter -> filter.field().equals(field));
    }
}
