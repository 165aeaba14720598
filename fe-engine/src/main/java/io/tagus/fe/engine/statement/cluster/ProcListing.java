package io.tagus.fe.engine.statement.cluster;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.cluster.repair.Outlook;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.statement.show.Listing;
import io.tagus.fe.engine.statement.show.Report;
import io.tagus.fe.parser.statement.Show;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** SHOW PROC: a tree of reports, each at a path. A path that has no report lists the names under it. */
public final class ProcListing implements Listing {
    /** The report under a row of another, such as that on one database. */
    @FunctionalInterface
    private interface Detail {
        Optional<Report> of(long id, Execution execution);
    }

    private final Map<String, Listing> reports = new TreeMap<>();
    private final Map<String, Detail> details = new HashMap<>();

    public ProcListing(Outlook outlook, Listing backends) {
        reports.put("/backends", backends);

        MoveReports moves = new MoveReports(outlook);
        reports.put("/cluster_balance/pending_tablets", (show, execution) -> moves.pending(execution));
        reports.put("/cluster_balance/running_tablets", (show, execution) -> moves.running(execution));
        reports.put("/cluster_balance/history_tablets", (show, execution) -> moves.history(execution));

        HealthReports health = new HealthReports(outlook);
        add("/cluster_health/tablet_health", health::databases, health::database);
        add("/colocation_group", new ColocationReports(outlook)::groups, ColocationReports::buckets);
        add("/dbs", DatabaseReports::databases, DatabaseReports::tables);
    }

    @Override
    public Report list(Show show, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        String written = show.object().name();
        String path = written.endsWith("/") ? written.substring(0, written.length() - 1) : written;
        Listing report = reports.get(path);
        if (report != null) {
            return report.list(show, execution);
        }
        return folder(path)
                .or(() -> detail(path, execution))
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "Proc path '%s' doesn't exist. SHOW PROC '/' lists the first names.", written));
    }

    private void add(String path, Function<Execution, Report> report, Detail detail) {
        reports.put(path, (show, execution) -> report.apply(execution));
        details.put(path, detail);
    }

    private Optional<Report> folder(String path) {
        List<String> names = reports.keySet().stream()
                .filter(known -> known.startsWith(path + "/"))
                .map(known -> known.substring(path.length() + 1).split("/", 2)[0])
                .distinct()
                .toList();
        Report report = Report.of("name");
        names.forEach(report::add);
        return names.isEmpty() ? Optional.empty() : Optional.of(report);
    }

    private Optional<Report> detail(String path, Execution execution) {
        int slash = path.lastIndexOf('/');
        Detail detail = details.get(path.substring(0, Math.max(slash, 0)));
        String id = path.substring(slash + 1);
        return detail != null && id.matches("[0-9]{1,18}")
                ? detail.of(Long.parseLong(id), execution)
                : Optional.empty();
    }
}
