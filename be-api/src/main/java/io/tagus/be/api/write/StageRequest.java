package io.tagus.be.api.write;

import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.Fragment;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Rows to write to a table. A row that does not fit fails the whole request, with an error that names the column, the
 * value and, if the rows are numbered, the record.
 *
 * @param table its name, for messages
 * @param columns every column of the table, keys first. Segments are sorted by the keys
 * @param unique whether the rows of each key are folded into one, in the order of {@code recordNumber} or else the fragment's
 * @param deleteSign the fragment's column that, where it is not 0 or NULL, makes a row a deletion of its key. Such keys
 *     go to the key file, and their other columns are not checked
 * @param recordNumber the fragment's column that numbers the records of a loaded file
 * @param maxFilterRatio if present, bad rows are counted and left out instead. If their share is larger, nothing is written
 * @param replaced if not null, the routing's tablets as this backend has them. The rows are then all that those are to hold:
 *     only the ones that they lack are written, and their other keys are deleted. The key must be unique
 */
public record StageRequest(
        String queryId,
        String operationId,
        Fragment rows,
        String table,
        List<Column> columns,
        int keyCount,
        boolean unique,
        OptionalInt deleteSign,
        OptionalInt recordNumber,
        Routing routing,
        OptionalDouble maxFilterRatio,
        @Nullable List<TabletFiles> replaced) {

    /** A request that leaves alone the keys that it does not name. */
    public StageRequest(
            String queryId,
            String operationId,
            Fragment rows,
            String table,
            List<Column> columns,
            int keyCount,
            boolean unique,
            OptionalInt deleteSign,
            OptionalInt recordNumber,
            Routing routing,
            OptionalDouble maxFilterRatio) {
        this(
                queryId,
                operationId,
                rows,
                table,
                columns,
                keyCount,
                unique,
                deleteSign,
                recordNumber,
                routing,
                maxFilterRatio,
                null);
    }
    /** A request that fails at its first bad row. */
    public StageRequest(
            String queryId,
            String operationId,
            Fragment rows,
            String table,
            List<Column> columns,
            int keyCount,
            boolean unique,
            OptionalInt deleteSign,
            OptionalInt recordNumber,
            Routing routing) {
        this(
                queryId,
                operationId,
                rows,
                table,
                columns,
                keyCount,
                unique,
                deleteSign,
                recordNumber,
                routing,
                OptionalDouble.empty());
    }

    /** A column of the table, and where its values come from. */
    public record Column(String name, Field.Stored field, boolean nullable, Source source, Fold fold) {
        public Column(String name, Field.Stored field, boolean nullable, Source source) {
            this(name, field, nullable, source, Fold.REPLACE);
        }
    }

    /** Where a column's values come from. */
    public sealed interface Source {}

    /** A column of the fragment, of any type. It is converted by the rules of {@code Values.convert}. */
    public record FromFragment(int index) implements Source {}

    /** One value, already of the column's type. */
    public record Constant(@Nullable Object value) implements Source {}

    /**
     * Numbers that count up from above {@code after}, and above every value that the rows give themselves.
     *
     * @param given the fragment's column for the rows that have a value of their own
     * @param countsZero whether a given 0 asks for a number, as NULL does
     */
    public record Counter(long after, OptionalInt given, boolean countsZero) implements Source {}
}
