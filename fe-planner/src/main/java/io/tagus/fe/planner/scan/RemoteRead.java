package io.tagus.fe.planner.scan;

import io.tagus.be.api.file.Field;
import io.tagus.be.api.query.ColumnFilter;
import io.tagus.be.api.repository.RepositoryLocation;
import java.util.List;

/**
 * How a search node reads a mounted table for one scan.
 *
 * @param filters the row groups in which no row can pass one of these need not be fetched
 */
public record RemoteRead(RepositoryLocation repository, List<ColumnFilter> filters) {
    public boolean tests(Field field) {
        return filters.stream().anyMatch(filter -> filter.field().equals(field));
    }
}
