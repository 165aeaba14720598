package io.tagus.benchmark.logic;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the start of one script, in a database of its own. */
final class ScriptRun {
    private static final Pattern INDEX = Pattern.compile("(?is)(CREATE (UNIQUE )?|DROP |RE)INDEX .*");
    private static final Pattern INSERT = Pattern.compile("(?is)(INSERT INTO \\w+ VALUES)\\s*(\\(.*)");
    private static final int ONE_STATEMENT_SECONDS = 20;

    /**
     * A step that did not do what the script says.
     *
     * @param error null for a wrong answer
     */
    record Fault(String script, Step step, @Nullable String error, List<String> answer) {}

    private final String script;
    private final Statement sql;
    private final List<Fault> faults = new ArrayList<>();
    private int queries;

    private ScriptRun(String script, Statement sql) {
        this.script = script;
        this.sql = sql;
    }

    static ScriptRun of(String script, int mostQueries, Connection connection) throws SQLException, IOException {
        String database = script.replaceAll("\\W", "_");
        try (Statement sql = connection.createStatement()) {
            sql.setEscapeProcessing(false);
            sql.execute("SET unique_checks = 0, query_timeout = " + ONE_STATEMENT_SECONDS);
            sql.execute("CREATE DATABASE " + database);
            sql.execute("USE " + database);
            ScriptRun run = new ScriptRun(script, sql);
            joinInserts(Corpus.read(script)).stream()
                    .takeWhile(step -> run.queries < mostQueries)
                    .forEach(run::take);
            sql.execute("DROP DATABASE " + database);
            return run;
        }
    }

    int queries() {
        return queries;
    }

    List<Fault> faults() {
        return faults;
    }

    /** Indexes change no answer, so they are left out. Rows for one table go in one INSERT, which saves a commit each. */
    private static List<Step> joinInserts(List<Step> steps) {
        List<Step> joined = new ArrayList<>();
        String lastInto = "";
        for (Step step : steps) {
            Matcher insert = INSERT.matcher(step.sql());
            String into = insert.matches() ? insert.group(1) : "";
            if (!into.isEmpty() && into.equals(lastInto)) {
                joined.add(new Step.Change(joined.remove(joined.size() - 1).sql() + ", " + insert.group(2)));
            } else if (!INDEX.matcher(step.sql()).matches()) {
                joined.add(step);
            }
            lastInto = into;
        }
        return joined;
    }

    private void take(Step step) {
        try {
            if (step instanceof Step.Query query) {
                queries++;
                try (ResultSet result = sql.executeQuery(query.sql())) {
                    List<String> answer = Results.of(result, query);
                    if (!answer.equals(query.expected())) {
                        faults.add(new Fault(script, step, null, answer));
                    }
                }
            } else {
                sql.execute(step.sql());
            }
        } catch (SQLException e) {
            faults.add(new Fault(script, step, String.valueOf(e.getMessage()), List.of()));
        }
    }
}
