package io.tagus.fe.server.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Makes queries with one right answer over the tables of {@link SpreadAnswersTest}, which all have the same columns. */
final class RandomQueries {
    private final Random random;
    private int aliases;

    RandomQueries(Random random) {
        this.random = random;
    }

    String next() {
        List<String> tables = new ArrayList<>();
        String from = " FROM " + joins(tables) + where(tables);
        String x = pick(tables);
        String y = pick(tables);
        return switch (random.nextInt(6)) {
            case 0 -> "SELECT %s.k, %s.s, %s.x".formatted(x, y, y) + from;
            case 1 ->
                "SELECT %s.n + 1, %s.s, %s.k%s ORDER BY 1 %s, 2 %s, 3 LIMIT %s OFFSET %s"
                        .formatted(x, y, y, from, direction(), direction(), random.nextInt(12), random.nextInt(4));
            case 2 -> "SELECT " + calls(tables) + from;
            case 3 -> "SELECT %s.k, %s%s GROUP BY 1".formatted(x, calls(tables), from);
            default -> {
                String first = x + "." + pick("k", "g");
                String keys = first + ", " + y + "." + pick("s", "t");
                String grouping = pick("%s", "%s", "ROLLUP (%s)", "CUBE (%s)").formatted(keys);
                yield "SELECT %s, GROUPING(%s), %s%s GROUP BY %s".formatted(keys, first, calls(tables), from, grouping);
            }
        };
    }

    private String joins(List<String> tables) {
        StringBuilder from = new StringBuilder(source(tables));
        for (int more = random.nextInt(3); more > 0; more--) {
            String earlier = pick(tables);
            from.append(pick(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN "))
                    .append(source(tables))
                    .append(" ON ")
                    .append(pick(
                                    "%s.k = %s.k",
                                    "%s.k = %s.k",
                                    "%s.k <=> %s.k",
                                    "%s.g = %s.k",
                                    "%1$s.k = %2$s.k AND %1$s.g = %2$s.g")
                            .formatted(earlier, tables.get(tables.size() - 1)));
        }
        return from.toString();
    }

    private String source(List<String> tables) {
        String alias = "t" + aliases++;
        tables.add(alias);
        String rows =
                switch (random.nextInt(12)) {
                    case 0 ->
                        "(SELECT * FROM %s WHERE k IN (%s, %s))"
                                .formatted(table(), random.nextInt(40), random.nextInt(40));
                    case 1 -> "(SELECT * FROM %s UNION ALL SELECT * FROM %s)".formatted(table(), table());
                    case 2 ->
                        "(SELECT k, MIN(g) g, COUNT(*) n, SUM(x) x, MAX(s) s, MIN(t) t FROM %s GROUP BY k)"
                                .formatted(table());
                    case 3 -> "(SELECT * FROM %s ORDER BY x, k, g, n, s, t LIMIT 20)".formatted(table());
                    default -> table();
                };
        return rows + " " + alias;
    }

    private String where(List<String> tables) {
        List<String> conditions = new ArrayList<>();
        for (int count = random.nextInt(3); count > 0; count--) {
            conditions.add(pick(
                            "%1$s.n > -30",
                            "%1$s.k IN (3, 4, 5, 6, 17)",
                            "(%1$s.k IS NULL OR %2$s.g < 2)",
                            "%1$s.g = %2$s.g",
                            "EXISTS (SELECT 1 FROM %3$s q WHERE q.k = %1$s.k AND q.n > 0)",
                            "NOT EXISTS (SELECT 1 FROM %3$s q WHERE q.k = %1$s.k AND q.g <> %2$s.g)",
                            "%1$s.k IN (SELECT k FROM %3$s WHERE n < 50)",
                            "%1$s.k NOT IN (SELECT k FROM %3$s WHERE n < -60)",
                            "%1$s.x <= (SELECT AVG(x) FROM %3$s q WHERE q.k = %1$s.k)",
                            "(SELECT COUNT(*) FROM %3$s q WHERE q.k <=> %1$s.k) < 2")
                    .formatted(pick(tables), pick(tables), table()));
        }
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }

    private String calls(List<String> tables) {
        return random.ints(1 + random.nextInt(4))
                .mapToObj(unused -> pick(
                                "COUNT(*)",
                                "COUNT(%s.s)",
                                "COUNT_IF(%s.n > 0)",
                                "SUM(%s.n)",
                                "SUM(%s.x)",
                                "AVG(%s.n)",
                                "AVG(%s.x)",
                                "MIN(%s.t)",
                                "MAX(%s.s)",
                                "COUNT(DISTINCT %s.k)",
                                "COUNT(DISTINCT %s.g)",
                                "SUM(DISTINCT %s.n)",
                                "AVG(DISTINCT %s.k)")
                        .formatted(pick(tables)))
                .collect(Collectors.joining(", "));
    }

    private String table() {
        return pick("a", "a", "b", "b", "u", "u", "d", "d", "c", "e", "p", "m", "r");
    }

    private String direction() {
        return pick("ASC", "DESC", "ASC NULLS LAST", "DESC NULLS FIRST");
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
