package io.tagus.be.api.query;

import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.common.type.ColumnType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table that a fragment reads. The backend decides how: the planner never sees a path. Each has a column or more. */
public sealed interface Input {
    /**
     * The live rows of tablets that this backend holds. There may be no tablets.
     *
     * @param writtenBy by tablet id, a TSO: rows that were written after it are left out
     * @param tableId lets the backend keep a copy of the table's rows, if they are committed and not those of its past
     */
    record Scan(List<Field> fields, List<TabletFiles> tablets, Map<Long, Long> writtenBy, long tableId)
            implements Input {
        public static final long NOT_CURRENT = 0;

        public Scan(List<Field> fields, List<TabletFiles> tablets, Map<Long, Long> writtenBy) {
            this(fields, tablets, writtenBy, NOT_CURRENT);
        }

        public Scan(List<Field> fields, List<TabletFiles> tablets) {
            this(fields, tablets, Map.of());
        }
    }

    /**
     * The one live row of a scan that has these values, if there is one.
     *
     * @param key the columns of the table's unique key: integers, dates or text
     * @param values one for each, of its column's type
     */
    record Keyed(Scan scan, List<Field.Stored> key, List<Object> values) implements Input {
        /** The fragment that yields just this row. A backend may answer it without DuckDB. */
        public Fragment alone() {
            return Fragment.of(this, scan.fields());
        }
    }

    /**
     * The live rows of tablets whose files are in a repository. The backend reads them through its block cache.
     *
     * @param repository null for the shared storage of cloud mode
     * @param filters rows that fail one of them may be left out, and may as well be kept
     */
    record Remote(Scan scan, @Nullable RepositoryLocation repository, List<ColumnFilter> filters) implements Input {}

    /** The changes of tablets that this backend holds, unfolded. An update is a -1 and a +1 in one step. */
    record Changes(List<Field> fields, List<ChangeRange> ranges) implements Input {}

    /** The changes of one tablet with a TSO above {@code afterTso}, up to and including {@code throughTso}. */
    record ChangeRange(TabletFiles tablet, long afterTso, long throughTso) {}

    /** Rows that come with the fragment: literals, or a system table. */
    record Rows(List<ColumnType> columns, List<List<@Nullable Object>> rows) implements Input {}

    /** All rows of one or more fragments with the same columns, which this backend pulls from where they run. */
    record Exchange(List<Source> sources) implements Input {}

    /** A fragment and the backend that runs it, which may be the one that asks. */
    record Source(BackendAddress backend, Fragment fragment) {}

    /**
     * An uploaded text file: {@code fieldCount} STRING columns, then a BIGINT that numbers the record by the line it
     * starts on, from 1, skipped lines included. Blank lines are no records, and a record may end with a separator. One
     * with another number of fields fails the fragment.
     */
    record Text(String fileId, int fieldCount, TextFormat format, TextReading reading) implements Input {
        public Text(String fileId, int fieldCount, TextFormat format) {
            this(fileId, fieldCount, format, TextReading.PLAIN);
        }
    }

    /**
     * An uploaded Parquet file: some of its columns as STRING, then a BIGINT that numbers the row, from 1. The text
     * keeps every digit, and that of a nested value is JSON.
     *
     * @param places of those columns in the file, from 0
     * @param zone in which a timestamp that is a moment is told
     * @param strict as in {@link TextReading}
     */
    record Parquet(String fileId, List<Integer> places, String zone, boolean strict) implements Input {}
}
