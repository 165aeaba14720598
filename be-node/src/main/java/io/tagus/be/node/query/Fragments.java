package io.tagus.be.node.query;

import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.Profile;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.hot.HotScans;
import io.tagus.be.node.scan.RemoteScans;
import io.tagus.be.node.scan.ScanSql;
import io.tagus.be.node.text.RecordCounts;
import io.tagus.be.node.text.TextSql;
import java.util.concurrent.atomic.AtomicLong;

/** Readies a fragment to run on a backend, whatever its inputs are. */
public final class Fragments {
    private final HotScans hotScans;
    private final RemoteScans remoteScans;
    private final TextSql texts;
    private final Exchanges exchanges;
    private final AtomicLong count = new AtomicLong();

    public Fragments(HotScans hotScans, RemoteScans remoteScans, TextSql texts, Exchanges exchanges) {
        this.hotScans = hotScans;
        this.remoteScans = remoteScans;
        this.texts = texts;
        this.exchanges = exchanges;
    }

    /** Gathers the inputs that need it, and returns a SELECT for the task, with the columns {@code c0, c1, ...}. */
    public String select(Task task, Fragment fragment) {
        return select(task, fragment, new RecordCounts(false));
    }

    /** The same, counting the records of a loaded file. */
    public String select(Task task, Fragment fragment, RecordCounts counts) {
        task.checkCancelled();
        count.incrementAndGet();
        return FragmentSql.select(fragment, input -> select(task, fragment, input, counts));
    }

    public Profile profile(Task task, Fragment fragment) {
        count.incrementAndGet();
        return Profiles.run(task, fragment, input -> select(task, fragment, input, new RecordCounts(false)));
    }

    /** How a task reads the cluster's own files. */
    public ScanSql files(Task task) {
        return remoteScans.ownFiles(task);
    }

    /** How many fragments have been readied. */
    public long count() {
        return count.get();
    }

    private String select(Task task, Fragment fragment, Input input, RecordCounts counts) {
        if (input instanceof Input.Scan scan) {
            return hotScans.liveRows(task, scan, fragment, remoteScans.ownFiles(task));
        }
        if (input instanceof Input.Keyed keyed) {
            return hotScans.row(task, keyed, fragment, remoteScans.ownFiles(task));
        }
        if (input instanceof Input.Remote remote) {
            return remoteScans.liveRows(task, remote);
        }
        if (input instanceof Input.Changes changes) {
            return hotScans.changes(task, changes, remoteScans.ownFiles(task));
        }
        if (input instanceof Input.Rows rows) {
            return RowTables.select(task, rows);
        }
        if (input instanceof Input.Text text) {
            return texts.select(task, text, counts);
        }
        if (input instanceof Input.Parquet parquet) {
            return texts.select(task, parquet, counts);
        }
        return exchanges.select(task, (Input.Exchange) input, source -> select(task, source, counts));
    }
}
