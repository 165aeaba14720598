package io.tagus.benchmark.logic;

import java.util.ArrayList;
import java.util.List;

/** One record of a script. */
sealed interface Step {
    /** The scripts mark some records as being only for, or not for, an engine. This is the one that Tagus answers to. */
    String ENGINE = "mysql";

    String sql();

    /** A statement that is to succeed. Those that are to fail change nothing, and are left out. */
    record Change(String sql) implements Step {}

    /**
     * @param types a letter for each column: I, R or T
     * @param sorting nosort, rowsort or valuesort
     * @param expected the values, one a line, or one line with their number and hash
     */
    record Query(String sql, String types, String sorting, List<String> expected) implements Step {}

    static List<Step> parse(String script) {
        List<Step> steps = new ArrayList<>();
        for (String block : script.split("\\R\\R+", -1)) {
            List<String> lines =
                    block.lines().filter(line -> !line.startsWith("#")).toList();
            List<String> conditions = lines.stream()
                    .takeWhile(line -> line.matches("(skipif|onlyif) .*"))
                    .toList();
            if (conditions.size() == lines.size() || !conditions.stream().allMatch(Step::holds)) {
                continue;
            }
            String[] head = lines.get(conditions.size()).strip().split(" +", -1);
            List<String> body = lines.subList(conditions.size() + 1, lines.size());
            if (head[0].equals("halt")) {
                break;
            } else if (head[0].equals("statement") && head[1].equals("ok")) {
                steps.add(new Change(String.join("\n", body)));
            } else if (head[0].equals("query")) {
                int rule = body.contains("----") ? body.indexOf("----") : body.size();
                steps.add(new Query(
                        String.join("\n", body.subList(0, rule)),
                        head[1],
                        head.length > 2 ? head[2] : "nosort",
                        body.stream().skip(rule + 1L).toList()));
            }
        }
        return steps;
    }

    private static boolean holds(String condition) {
        return condition.startsWith("onlyif") == condition.split(" +", -1)[1].equals(ENGINE);
    }
}
