package io.tagus.fe.server.console;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A row for each table and a column for each backend, with the number of replicas there. Tables in trouble come first. */
final class ReplicaMap {
    static final String QUERY = """
            WITH placed AS (
                SELECT CONCAT(TABLE_SCHEMA, '.', TABLE_NAME) AS name, RESOURCE_GROUP, BACKEND_ID,
                    COUNT(*) AS replicas, COUNT_IF(STATUS <> 'OK') AS troubled
                FROM information_schema.replicas GROUP BY 1, 2, 3),
            shown AS (SELECT name, SUM(troubled) AS trouble FROM placed GROUP BY name ORDER BY trouble DESC, name LIMIT 100)
            SELECT placed.* FROM placed JOIN shown ON placed.name = shown.name ORDER BY trouble DESC, placed.name
            """;

    private record Place(String group, long backendId) {}

    private ReplicaMap() {}

    /** @param placed the result of {@link #QUERY} */
    static Grid of(Grid placed) {
        Set<Place> places = new TreeSet<>(Comparator.comparing(Place::group).thenComparingLong(Place::backendId));
        Map<String, Map<Place, Grid.Cell>> tables = new LinkedHashMap<>();
        for (List<Grid.Cell> row : placed.rows()) {
            Place place = new Place(row.get(1).text(), Long.parseLong(row.get(2).text()));
            String count = row.get(3).text();
            String troubled = row.get(4).text();
            places.add(place);
            tables.computeIfAbsent(row.get(0).text(), name -> new HashMap<>())
                    .put(
                            place,
                            troubled.equals("0")
                                    ? new Grid.Cell(count, Grid.Look.GOOD)
                                    : new Grid.Cell(count + " (" + troubled + " not OK)", Grid.Look.BAD));
        }
        List<List<Grid.Cell>> rows = new ArrayList<>();
        tables.forEach((name, cells) -> rows.add(Stream.concat(
                        Stream.of(new Grid.Cell(name, Grid.Look.PLAIN)),
                        places.stream().map(place -> cells.getOrDefault(place, new Grid.Cell("", Grid.Look.PLAIN))))
                .toList()));
        return new Grid(
                Stream.concat(
                                Stream.of("Table"),
                                places.stream().map(place -> place.group() + "\n" + place.backendId()))
                        .toList(),
                rows);
    }
}
