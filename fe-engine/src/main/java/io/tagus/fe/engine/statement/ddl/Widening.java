package io.tagus.fe.engine.statement.ddl;

import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.model.Column;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which changes of a column leave every stored value readable as it is. */
final class Widening {
    private Widening() {}

    /** Why files that were written for one definition cannot serve the other, if they cannot. */
    static Optional<String> obstacle(Column old, Column next) {
        if (!holdsAll(next.type(), old.type())) {
            return Optional.of("%s is not a wider form of %s".formatted(next.type(), old.type()));
        }
        if (old.nullable() && !next.nullable()) {
            return Optional.of("it may hold NULL");
        }
        if (old.aggregation() != next.aggregation()) {
            return Optional.of("its aggregate is fixed");
        }
        // Rows that are older than the column read as its default.
        boolean sameDefault = old.defaultsToNow() == next.defaultsToNow()
                && (old.defaultsToNow() || Objects.equals(asValueOf(next, old.defaultValue()), next.defaultValue()));
        return sameDefault ? Optional.empty() : Optional.of("its DEFAULT must be restated as it is");
    }

    private static @Nullable Object asValueOf(Column column, @Nullable Object value) {
        return value == null ? null : Values.convert(value, column.type());
    }

    private static boolean holdsAll(ColumnType wide, ColumnType narrow) {
        if (narrow.kind().isInteger()) {
            return wide.kind().isInteger() && wide.kind().compareTo(narrow.kind()) >= 0;
        }
        if (narrow.kind().isText()) {
            return wide.kind().isText() && wide.precision() >= narrow.precision();
        }
        return wide.kind() == narrow.kind()
                && wide.scale() >= narrow.scale()
                && (wide.kind() != TypeKind.DECIMAL
                        || wide.precision() - wide.scale() >= narrow.precision() - narrow.scale());
    }
}
