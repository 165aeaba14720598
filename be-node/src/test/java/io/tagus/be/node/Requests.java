package io.tagus.be.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tagus.be.api.FragmentRunner;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.Stamp;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.RowCursor;
import io.tagus.be.api.write.Routing;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Short ways to say what a frontend would ask. */
final class Requests {
    static final String OPERATION = "00000000000000aa";
    static final Routing ONE_TABLET =
            new Routing(List.of(), List.of(), List.of(new Routing.Partition(new Routing.Any(), List.of(1L))));

    private Requests() {}

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static Fragment sql(String sql, ColumnType... columns) {
        return new Fragment(sql, Map.of(), List.of(columns));
    }

    static Fragment all(Input input, List<ColumnType> columns) {
        return new Fragment("SELECT * FROM t", Map.of("t", input), columns);
    }

    static Fragment values(List<ColumnType> types, List<List<Object>> rows) {
        return all(new Input.Rows(types, rows), types);
    }

    static Fragment scan(List<? extends Field> fields, List<TabletFiles> tablets) {
        return all(new Input.Scan(List.copyOf(fields), tablets), types(fields));
    }

    static List<ColumnType> types(List<? extends Field> fields) {
        return fields.stream().map(Field::type).toList();
    }

    static List<Field.Stored> fields(List<ColumnType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> new Field.Stored(i + 1, types.get(i), null))
                .toList();
    }

    /** Nullable columns named a, b, c..., which the fragment's columns fill in order. */
    static List<StageRequest.Column> columns(List<ColumnType> types) {
        return fields(types).stream()
                .map(field -> new StageRequest.Column(
                        Character.toString('a' + field.id() - 1),
                        field,
                        true,
                        new StageRequest.FromFragment(field.id() - 1)))
                .toList();
    }

    /** An insert into a table whose first column is a key that need not be unique. */
    static StageRequest insert(Fragment rows, List<StageRequest.Column> columns, Routing routing) {
        return new StageRequest(
                "q", OPERATION, rows, "t", columns, 1, false, OptionalInt.empty(), OptionalInt.empty(), routing);
    }

    /** The tablets as they would be if the staged segments were all that was ever committed. */
    static List<TabletFiles> committed(Staged staged) {
        return committed(staged, Integer.MAX_VALUE);
    }

    static List<TabletFiles> committed(Staged staged, int lastFieldId) {
        return staged.tablets().stream()
                .filter(tablet -> tablet.segment() != null)
                .map(tablet -> new TabletFiles(
                        tablet.tabletId(),
                        List.of(new SegmentFile(tablet.segment(), new Stamp(1, 0), lastFieldId)),
                        List.of(),
                        List.of()))
                .toList();
    }

    static List<List<Object>> run(FragmentRunner runner, Fragment fragment) {
        return RowCursor.over(runner.execute("q", fragment)).drain();
    }

    /** Asserts that the call fails with the code, and goes on to its message. */
    static AbstractStringAssert<?> assertFails(ErrorCode code, ThrowingCallable call) {
        TagusException failure = catchThrowableOfType(TagusException.class, call);
        assertThat(failure).as("the failure").isNotNull();
        if (failure.code() != code) {
            throw new AssertionError("Expected " + code + " but got " + failure.code(), failure);
        }
        return assertThat(failure.getMessage());
    }
}
