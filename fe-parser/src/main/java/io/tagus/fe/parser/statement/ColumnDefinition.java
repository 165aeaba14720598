package io.tagus.fe.parser.statement;

import io.tagus.common.type.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column in CREATE TABLE.
 *
 * @param key whether the word KEY follows its type
 * @param defaultValue null if there is no DEFAULT clause
 */
public record ColumnDefinition(
        String name,
        ColumnType type,
        boolean key,
        boolean nullable,
        @Nullable Default defaultValue,
        String comment) {

    /** What follows DEFAULT. */
    public sealed interface Default {
        /** @param text null for NULL */
        record Constant(@Nullable String text) implements Default {}

        record CurrentDate() implements Default {}

        record CurrentTimestamp(int scale) implements Default {}
    }
}
