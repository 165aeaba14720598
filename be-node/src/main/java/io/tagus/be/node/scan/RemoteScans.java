package io.tagus.be.node.scan;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.ColumnFilter;
import io.tagus.be.api.query.Input;
import io.tagus.be.node.cache.BlockCache;
import io.tagus.be.node.cache.Layout;
import io.tagus.be.node.cache.Lease;
import io.tagus.be.node.cache.Patience;
import io.tagus.be.node.cache.RemoteFile;
import io.tagus.be.node.duck.Task;
import io.tagus.common.TagusException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The SELECTs that read tablets in a repository. Extracts that fit in the cache are held until the task ends, and read in
 * place like local files. Those that do not are passed through it into a temporary table.
 */
public final class RemoteScans {
    private static final int FILES_AT_ONCE = 8;
    private static final List<FileColumn> DELETE_COLUMNS = List.of(FileColumn.SEGMENT, FileColumn.POSITION);

    private final ScanSql scans;
    private final ParquetSql parquet;
    private final BlockCache cache;
    private final Executor background;

    public RemoteScans(ScanSql scans, ParquetSql parquet, BlockCache cache, Executor background) {
        this.scans = scans;
        this.parquet = parquet;
        this.cache = cache;
        this.background = background;
    }

    public String liveRows(Task task, Input.Remote input) {
        Input.Scan scan = input.scan();
        Map<String, RemoteFile> files = new HashMap<>();
        for (TabletFiles tablet : scan.tablets()) {
            Stream.concat(
                            tablet.segments().stream().map(SegmentFile::file),
                            tablet.deletes().stream().map(DeleteFile::file))
                    .forEach(file -> files.put(file.id(), new RemoteFile(input.repository(), tablet.tabletId(), file)));
        }
        Function<DataFile, RemoteFile> remote = file -> Objects.requireNonNull(files.get(file.id()));
        List<FileColumn> columns = columnsOf(scan);
        List<RemoteFile> segments = scan.tablets().stream()
                .flatMap(tablet -> tablet.segments().stream())
                .map(segment -> remote.apply(segment.file()))
                .toList();
        Map<String, Need> needs = new HashMap<>();
        needs(task, segments, columns, input.filters()).stream()
                .filter(need -> !need.slice().rowGroups().isEmpty())
                .forEach(need -> needs.put(need.remote().file().id(), need));
        return scans.liveRows(only(needs.keySet(), scan), new ScanSql.Source() {
            @Override
            public String segments(List<DataFile> read) {
                return from(
                        task,
                        read.stream()
                                .map(file -> Objects.requireNonNull(needs.get(file.id())))
                                .toList(),
                        columns,
                        input.filters());
            }

            @Override
            public String positions(List<DeleteFile> deletes) {
                List<RemoteFile> read =
                        deletes.stream().map(DeleteFile::file).map(remote).toList();
                return "SELECT %s AS c0, %s AS c1 FROM %s"
                        .formatted(
                                FileColumn.SEGMENT.name(),
                                FileColumn.POSITION.name(),
                                from(task, needs(task, read, DELETE_COLUMNS, List.of()), DELETE_COLUMNS, List.of()));
            }
        });
    }

    private static List<FileColumn> columnsOf(Input.Scan scan) {
        Map<Integer, FileColumn> columns = new TreeMap<>();
        scan.fields().stream()
                .filter(field -> field != Field.Meta.TABLET_ID && field != Field.Meta.SIGN)
                .map(FileColumn::of)
                .forEach(column -> columns.put(column.id(), column));
        if (!scan.writtenBy().isEmpty()) {
            columns.put(FileColumn.TSO.id(), FileColumn.TSO);
        }
        return List.copyOf(columns.values());
    }

    private static Input.Scan only(Set<String> segmentIds, Input.Scan scan) {
        List<TabletFiles> tablets = scan.tablets().stream()
                .map(tablet -> new TabletFiles(
                        tablet.tabletId(),
                        tablet.segments().stream()
                                .filter(segment ->
                                        segmentIds.contains(segment.file().id()))
                                .toList(),
                        tablet.deletes(),
                        List.of()))
                .toList();
        return new Input.Scan(scan.fields(), tablets, scan.writtenBy());
    }

    private List<Need> needs(Task task, List<RemoteFile> files, List<FileColumn> columns, List<ColumnFilter> filters) {
        Set<String> names = columns.stream().map(FileColumn::name).collect(Collectors.toSet());
        Patience patience = new Patience(task::checkCancelled);
        Need[] needs = new Need[files.size()];
        forAll(files.size(), i -> {
            Layout layout = cache.layout(files.get(i), patience);
            needs[i] = new Need(files.get(i), layout, layout.select(names, filters));
            return true;
        });
        return List.of(needs);
    }

    /** A FROM item like that of the whole files: the columns by name, each row's file, and its position there. */
    private String from(Task task, List<Need> needs, List<FileColumn> columns, List<ColumnFilter> filters) {
        return holdAll(task, needs)
                .map(leases -> ExtractSql.withPositions(
                        parquet.byNameAt(leases.stream().map(Lease::path).toList()),
                        IntStream.range(0, needs.size())
                                .mapToObj(i -> needs.get(i)
                                        .layout()
                                        .skippedBefore(leases.get(i).slice()))
                                .toList()))
                .orElseGet(() -> new Overflow(task, parquet, cache, background).load(needs, columns, filters));
    }

    /** Holds an extract for each need until the task ends, or none of them. */
    private Optional<List<Lease>> holdAll(Task task, List<Need> needs) {
        if (needs.stream().mapToLong(Need::bytes).sum() > cache.lastingRoom()) {
            return Optional.empty();
        }
        boolean widen =
                needs.stream().mapToLong(need -> need.remote().file().bytes()).sum() <= cache.lastingRoom();
        Patience patience = new Patience(task::checkCancelled);
        Map<Integer, Lease> leases = new ConcurrentSkipListMap<>();
        boolean all = false;
        try {
            all = forAll(needs.size(), i -> {
                Need need = needs.get(i);
                Optional<Lease> lease =
                        cache.lease(need.remote(), need.layout(), need.slice(), Lease.Term.LASTING, widen, patience);
                lease.ifPresent(held -> leases.put(i, held));
                return lease.isPresent();
            });
        } finally {
            leases.values().forEach(all ? task::onClose : Lease::close);
        }
        return all ? Optional.of(List.copyOf(leases.values())) : Optional.empty();
    }

    /** Runs the step for 0 up to {@code count}, several at once, until one says no or fails. None runs on afterwards. */
    private boolean forAll(int count, IntPredicate step) {
        AtomicInteger next = new AtomicInteger();
        AtomicInteger passed = new AtomicInteger();
        Runnable worker = () -> {
            try {
                for (int i = next.getAndIncrement(); i < count && step.test(i); i = next.getAndIncrement()) {
                    passed.incrementAndGet();
                }
            } finally {
                next.set(count);
            }
        };
        try {
            CompletableFuture.allOf(IntStream.range(0, Math.min(count, FILES_AT_ONCE))
                            .mapToObj(i -> CompletableFuture.runAsync(worker, count == 1 ? Runnable::run : background))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof TagusException failure ? failure : e;
        }
        return passed.get() == count;
    }
}
