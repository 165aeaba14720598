package io.tagus.be.node;

import static io.tagus.be.node.Requests.OPERATION;
import static io.tagus.be.node.Requests.row;
import static io.tagus.be.node.Requests.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.Backend;
import io.tagus.be.api.file.ChangeFile;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.Stamp;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.write.Compaction;
import io.tagus.be.api.write.KeyLookup;
import io.tagus.be.api.write.RowDeletion;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.common.type.ColumnType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Applies random upserts, deletes and partial compactions to a tablet and to a plain model, and compares the two. */
abstract class TabletModelContract {
    private static final long TABLET = 1;
    private static final int STEPS = 30;
    private static final List<ColumnType> TYPES = List.of(ColumnType.INT, ColumnType.BIGINT);
    private static final List<Field.Stored> COLUMNS = Requests.fields(TYPES);
    private static final List<Field> IDENTITY = List.of(Field.Meta.TSO, Field.Meta.LSN);
    /** A row of the model is (key, value, TSO, LSN, tablet), and a change has its sign after these. */
    private static final List<Field> ROW =
            List.of(COLUMNS.get(0), COLUMNS.get(1), Field.Meta.TSO, Field.Meta.LSN, Field.Meta.TABLET_ID);

    private final Map<Long, List<Object>> liveRows = new HashMap<>();
    private final List<List<Object>> changes = new ArrayList<>();
    private final List<SegmentFile> segments = new ArrayList<>();
    private final List<DeleteFile> deletes = new ArrayList<>();
    private final List<ChangeFile> changeFiles = new ArrayList<>();
    private Backend backend;
    private Random random;
    private Stamp stamp = new Stamp(100, 0);
    private long keptAfter;

    abstract TestBackends.Transport transport();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void liveRowsAndChangesSurviveAnySequence(long seed, @TempDir Path folder) {
        random = new Random(seed);
        try (TestBackends backends = new TestBackends(transport(), folder)) {
            backend = backends.at(1);
            for (int step = 0; step < STEPS; step++) {
                if (random.nextInt(4) == 0) {
                    compact();
                } else {
                    write();
                }
                check("seed " + seed + ", step " + step);
            }
        }
    }

    private void write() {
        stamp = random.nextInt(4) == 0 ? new Stamp(stamp.tso(), stamp.step() + 1) : new Stamp(stamp.tso() + 1, 0);
        if (random.nextInt(5) == 0) {
            deleteByIdentity();
        } else {
            upsert();
        }
    }

    private void upsert() {
        List<List<Object>> rows = new ArrayList<>();
        Map<Long, List<Object>> last = new TreeMap<>(Comparator.nullsFirst(Comparator.<Long>naturalOrder()));
        for (int i = random.nextInt(8); i >= 0; i--) {
            Long key = random.nextInt(12) == 0 ? null : (long) random.nextInt(12);
            List<Object> row = row(key, (long) random.nextInt(1000), random.nextInt(4) == 0);
            rows.add(row);
            last.put(key, row);
        }
        Staged staged = backend.stage(new StageRequest(
                "q",
                OPERATION,
                Requests.values(List.of(TYPES.get(0), TYPES.get(1), ColumnType.BOOLEAN), rows),
                "t",
                Requests.columns(TYPES),
                1,
                true,
                OptionalInt.of(2),
                OptionalInt.empty(),
                Requests.ONE_TABLET));
        assertThat(staged.rows()).isEqualTo(rows.size());
        commit(staged, List.of(COLUMNS.get(0)));

        long lsn = firstLsn();
        for (Map.Entry<Long, List<Object>> write : last.entrySet()) {
            remove(write.getKey());
            if (write.getValue().get(2).equals(false)) {
                List<Object> row = row(write.getKey(), write.getValue().get(1), stamp.tso(), lsn++, TABLET);
                liveRows.put(write.getKey(), row);
                changes.add(row(row.get(0), row.get(1), row.get(2), row.get(3), TABLET, 1L));
            }
        }
    }

    private void deleteByIdentity() {
        Fragment everyThird = new Fragment(
                "SELECT c4, c2, c3 FROM t WHERE c1 % 3 = 0",
                Map.of("t", new Input.Scan(ROW, List.of(tablet()))),
                List.of(ColumnType.BIGINT, ColumnType.BIGINT, ColumnType.BIGINT));
        commit(backend.stageDeletion(new RowDeletion("q", OPERATION, everyThird)), IDENTITY);

        List.copyOf(liveRows.values()).stream()
                .filter(row -> (long) row.get(1) % 3 == 0)
                .forEach(row -> remove((Long) row.get(0)));
    }

    private void commit(Staged staged, List<Field> key) {
        for (Staged.Tablet files : staged.tablets()) {
            List<DataFile> probes = Stream.of(files.segment(), files.deletedKeys())
                    .filter(Objects::nonNull)
                    .toList();
            backend.resolve(new KeyLookup(OPERATION, tablet(), key, probes))
                    .ifPresent(found -> deletes.add(new DeleteFile(found.file(), stamp, found.segmentIds())));
            if (files.segment() != null) {
                segments.add(new SegmentFile(files.segment(), stamp, COLUMNS.size()));
            }
        }
    }

    private void remove(Long key) {
        List<Object> old = liveRows.remove(key);
        if (old != null) {
            changes.add(row(old.get(0), old.get(1), stamp.tso(), firstLsn(), TABLET, -1L));
        }
    }

    /** Compacts a random part of the files, while up to two more writes are committed. */
    private void compact() {
        TabletFiles before = tablet();
        List<SegmentFile> replaced =
                segments.stream().filter(segment -> random.nextInt(3) > 0).toList();
        List<ChangeFile> replacedChanges =
                changeFiles.stream().filter(file -> random.nextBoolean()).toList();
        List<String> fileIds = Stream.concat(
                        replaced.stream().map(SegmentFile::file),
                        replacedChanges.stream().map(ChangeFile::file))
                .map(DataFile::id)
                .toList();
        keptAfter = Math.max(keptAfter, stamp.tso() - 5 - random.nextInt(15));
        Compaction.Result result = backend.compact(new Compaction(OPERATION, before, COLUMNS, 1, fileIds, keptAfter));
        for (int i = random.nextInt(3); i > 0; i--) {
            write();
        }

        segments.removeAll(replaced);
        deletes.removeAll(before.deletes());
        changeFiles.removeAll(replacedChanges);
        if (result.segment() != null) {
            SegmentFile merged = new SegmentFile(result.segment(), null, COLUMNS.size());
            segments.add(merged);
            deletes.replaceAll(late -> {
                var moved = backend.remap(new Compaction.Remap(OPERATION, late, replaced, merged));
                return new DeleteFile(moved.file(), late.stamp(), moved.segmentIds());
            });
        }
        if (result.deletes() != null) {
            deletes.add(new DeleteFile(
                    result.deletes().file(), null, result.deletes().segmentIds()));
        }
        if (result.changes() != null) {
            changeFiles.add(result.changes());
        }
    }

    private void check(String when) {
        assertThat(run(backend, Requests.scan(ROW, List.of(tablet()))))
                .as("live rows at " + when)
                .containsExactlyInAnyOrderElementsOf(liveRows.values());

        long since = stamp.tso() - random.nextInt(4);
        Fragment filtered = new Fragment(
                "SELECT * FROM t WHERE c2 >= " + since + " AND c0 > 3",
                Map.of("t", new Input.Scan(ROW, List.of(tablet()))),
                Requests.types(ROW));
        assertThat(run(backend, filtered))
                .as("filtered rows at " + when)
                .containsExactlyInAnyOrderElementsOf(liveRows.values().stream()
                        .filter(row -> (long) row.get(2) >= since && row.get(0) != null && (long) row.get(0) > 3)
                        .toList());

        long after = Math.max(keptAfter, stamp.tso() - random.nextInt(25));
        long through = stamp.tso() - random.nextInt(3);
        List<Field> fields =
                Stream.concat(ROW.stream(), Stream.of(Field.Meta.SIGN)).toList();
        Input range = new Input.Changes(fields, List.of(new Input.ChangeRange(tablet(), after, through)));
        assertThat(run(backend, Requests.all(range, Requests.types(fields))))
                .as("changes at " + when)
                .containsExactlyInAnyOrderElementsOf(changes.stream()
                        .filter(change -> (long) change.get(2) > after && (long) change.get(2) <= through)
                        .toList());
    }

    private long firstLsn() {
        return (long) stamp.step() << Stamp.STEP_SHIFT;
    }

    private TabletFiles tablet() {
        return new TabletFiles(TABLET, List.copyOf(segments), List.copyOf(deletes), List.copyOf(changeFiles));
    }
}
