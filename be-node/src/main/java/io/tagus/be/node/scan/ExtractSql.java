package io.tagus.be.node.scan;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** Gives the rows of extracts the positions that they have in their segments, which deletes and LSNs go by. */
final class ExtractSql {
    private ExtractSql() {}

    /**
     * @param from reads the extracts
     * @param skips for each extract, {@link Layout#skippedBefore}
     */
    static String withPositions(String from, List<NavigableMap<Long, Long>> skips) {
        if (skips.stream().allMatch(Map::isEmpty)) {
            return from;
        }
        List<Long> atStart =
                skips.stream().map(skip -> skip.getOrDefault(0L, 0L)).toList();
        StringBuilder later = new StringBuilder();
        for (int file = 0; file < skips.size(); file++) {
            for (Map.Entry<Long, Long> skip :
                    skips.get(file).tailMap(0L, false).descendingMap().entrySet()) {
                later.append(" WHEN %s = %s AND %s >= %s THEN %s"
                        .formatted(ParquetSql.FILE, file, ParquetSql.ROW, skip.getKey(), skip.getValue()));
            }
        }
        String first = ParquetSql.byFile(atStart);
        String skipped = later.isEmpty() ? first : "CASE%s ELSE %s END".formatted(later, first);
        return "(SELECT *, %s, %s + %s AS %s FROM %s)"
                .formatted(ParquetSql.FILE_COLUMN, ParquetSql.ROW, skipped, ParquetSql.ROW, from);
    }
}
