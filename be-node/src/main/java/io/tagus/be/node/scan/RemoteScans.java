package io.tagus.be.node.scan;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.ColumnFilter;
import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.node.cache.BlockCache;
import io.tagus.be.node.cache.Layout;
import io.tagus.be.node.cache.Lease;
import io.tagus.be.node.cache.Patience;
import io.tagus.be.node.cache.RemoteFile;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Steps;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.shared.CloudStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The SELECTs that read tablets in a repository or in the shared storage. Extracts that fit in the cache are held until
 * the task ends, and read in place like local files. Those that do not are passed through it into a temporary table.
 */
public final class RemoteScans {

    private final ParquetSql parquet;
    private final CloudStore shared;
    private final Steps steps;
    private final BlockCache cache;
    private final Executor background;

    public RemoteScans(ParquetSql parquet, CloudStore shared, BlockCache cache, Executor background) {
        this.shared = shared;
        this.steps = new Steps(background);
        this.parquet = parquet;
        this.cache = cache;
        this.background = background;
    }

    /** How a task reads the cluster's own files: from this backend's disk, or in cloud mode from the shared storage. */
    public ScanSql ownFiles(Task task) {
        return shared.isAttached() ? new ScanSql(new SharedFiles(task, Map.of(), List.of())) : new ScanSql(parquet);
    }

    public String liveRows(Task task, Input.Remote input) {
        RepositoryLocation repository = Objects.requireNonNullElseGet(input.repository(), shared::location);
        Input.Scan scan = input.scan();
        Map<String, RemoteFile> files = new HashMap<>();
        for (TabletFiles tablet : scan.tablets()) {
            Stream.concat(
                            tablet.segments().stream().map(SegmentFile::file),
                            tablet.deletes().stream().map(DeleteFile::file))
                    .forEach(file -> files.put(file.id(), new RemoteFile(repository, tablet.tabletId(), file)));
        }
        Function<DataFile, RemoteFile> remote = file -> Objects.requireNonNull(files.get(file.id()));
        List<FileColumn> columns = ScanSql.columnsOf(scan);
        List<RemoteFile> segments = scan.tablets().stream()
                .flatMap(tablet -> tablet.segments().stream())
                .map(segment -> remote.apply(segment.file()))
                .toList();
        Map<String, Need> needs = new HashMap<>();
        needs(task, segments, columns, input.filters()).stream()
                .filter(need -> !need.slice().rowGroups().isEmpty())
                .forEach(need -> needs.put(need.remote().file().id(), need));
        return ownFiles(task).liveRows(only(needs.keySet(), scan), new ScanSql.Source() {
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
                                from(
                                        task,
                                        needs(task, read, FileColumn.OF_DELETES, List.of()),
                                        FileColumn.OF_DELETES,
                                        List.of()));
            }
        });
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
        steps.forAll(files.size(), i -> {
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
            all = steps.forAll(needs.size(), i -> {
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

    /** Files of the shared storage, with all their rows. */
    private final class SharedFiles implements FileSource {
        private final Task task;
        private final Map<String, Long> tabletByFile;
        private final List<FileColumn> named;

        SharedFiles(Task task, Map<String, Long> tabletByFile, List<FileColumn> named) {
            this.task = task;
            this.tabletByFile = tabletByFile;
            this.named = named;
        }

        @Override
        public FileSource narrowed(List<TabletFiles> tablets, List<FileColumn> columns) {
            Map<String, Long> owners = new HashMap<>();
            for (TabletFiles tablet : tablets) {
                tablet.segments().forEach(segment -> owners.put(segment.file().id(), tablet.tabletId()));
                tablet.deletes().forEach(deletes -> owners.put(deletes.file().id(), tablet.tabletId()));
                tablet.changes().forEach(changes -> owners.put(changes.file().id(), tablet.tabletId()));
            }
            return new SharedFiles(task, owners, columns);
        }

        @Override
        public String byName(List<DataFile> files) {
            return from(task, needsOf(files, named), named, List.of());
        }

        @Override
        public String byFieldId(List<DataFile> files, List<FileColumn> columns) {
            List<Need> needs = needsOf(files, columns);
            return holdAll(task, needs)
                    .map(leases ->
                            parquet.byFieldIdAt(leases.stream().map(Lease::path).toList(), columns))
                    .orElseGet(() -> "(SELECT %s, %s FROM %s)"
                            .formatted(
                                    ParquetSql.FILE_COLUMN,
                                    Sql.list(columns, column -> orDefault(column, needs)),
                                    new Overflow(task, parquet, cache, background).load(needs, columns, List.of())));
        }

        private String orDefault(FileColumn column, List<Need> needs) {
            List<Long> present = needs.stream()
                    .map(need -> need.layout().columnNames(need.slice()).contains(column.name()) ? 1L : 0L)
                    .toList();
            return "CASE WHEN %s = 1 THEN %s ELSE %s END AS %2$s"
                    .formatted(
                            ParquetSql.byFile(present),
                            column.name(),
                            DuckDbSql.literal(column.missing(), column.type()));
        }

        private List<Need> needsOf(List<DataFile> files, List<FileColumn> columns) {
            List<RemoteFile> remote = files.stream()
                    .map(file -> new RemoteFile(
                            shared.location(), tabletByFile.getOrDefault(file.id(), RemoteFile.NO_TABLET), file))
                    .toList();
            return needs(task, remote, columns, List.of());
        }
    }
}
