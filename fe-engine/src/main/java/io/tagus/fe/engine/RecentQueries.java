package io.tagus.fe.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.statement.Query;
import io.tagus.fe.parser.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses statements, and gives the very same tree for a query that recurs. Its plan is kept under that. */
final class RecentQueries {
    private static final int LONGEST_TEXT = 32 << 10;
    /** A tree takes some tens of bytes for each character. */
    private static final int MOST_CHARACTERS = 512 << 10;

    private static final int CHARACTERS_OF_AN_ENTRY = 64;

    private record Key(String sql, List<@Nullable Object> values) {
        long characters() {
            long count = (long) CHARACTERS_OF_AN_ENTRY + sql.length();
            for (Object value : values) {
                count += value instanceof String text ? text.length() : CHARACTERS_OF_AN_ENTRY;
            }
            return count;
        }
    }

    private final SqlParser parser;
    private final Cache<Key, Query> queries = Caffeine.newBuilder()
            .maximumWeight(MOST_CHARACTERS)
            .<Key, Query>weigher((key, query) -> (int) key.characters())
            .executor(Runnable::run)
            .build();

    RecentQueries(SqlParser parser) {
        this.parser = parser;
    }

    Statement parse(String sql, List<@Nullable Object> values) {
        Key key = new Key(sql, values);
        if (key.characters() > LONGEST_TEXT) {
            return parser.parse(sql, values);
        }
        Query known = queries.getIfPresent(key);
        if (known != null) {
            return known;
        }
        Statement statement = parser.parse(sql, values);
        if (statement instanceof Query query) {
            queries.put(new Key(sql, new ArrayList<>(values)), query);
        }
        return statement;
    }
}
