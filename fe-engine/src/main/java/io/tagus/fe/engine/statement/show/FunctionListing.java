package io.tagus.fe.engine.statement.show;

import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.planner.function.Description;
import io.tagus.fe.planner.function.FunctionTable;
import java.util.Locale;

/** SHOW FUNCTIONS. All functions are built in, so every user and every database has the same. */
record FunctionListing(FunctionTable functions) implements Listing {
    @Override
    public Report list(Show show, Execution execution) {
        Report report = show.full()
                ? Report.of("Function Name", "Signature", "Function Type", "Volatile", "Description")
                : Report.of("Function Name");
        for (String name : functions.names()) {
            String shown = name.toLowerCase(Locale.ROOT);
            if (!show.full()) {
                report.add(shown);
                continue;
            }
            for (Description row : functions.descriptions()) {
                if (row.names().contains(name)) {
                    String signature = shown + "(" + row.arguments().replace("*", "") + ")";
                    report.add(shown, signature, type(row), row.deterministic() ? "NO" : "YES", row.meaning());
                }
            }
        }
        return report;
    }

    private static String type(Description row) {
        if (row.topic() == Description.Topic.AGGREGATES) {
            return "Aggregate";
        }
        return row.topic() == Description.Topic.WINDOWS ? "Window" : "Scalar";
    }
}
