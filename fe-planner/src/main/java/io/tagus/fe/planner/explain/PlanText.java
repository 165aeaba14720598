package io.tagus.fe.planner.explain;

import io.tagus.be.api.query.Fragment;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.fragment.Fragments;
import io.tagus.fe.planner.fragment.Placement;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** The lines of EXPLAIN: each fragment with its backend, and under it each operator above its inputs. */
public final class PlanText {
    private static final String INDENT = "  ";
    private static final int MOST_TABLETS_LISTED = 16;

    private final List<String> lines = new ArrayList<>();
    private final OperatorText operators = new OperatorText();
    private final List<Fragments.Feed> feeds;

    private PlanText(List<Fragments.Feed> feeds) {
        this.feeds = feeds;
    }

    public static List<String> of(
            RelNode query, List<OutputColumn> columns, Placement placement, Fragments fragments, boolean verbose) {
        PlanText text = new PlanText(fragments.feeds());
        text.heading(0, placement.root());
        text.add(1, "RESULT " + columns.stream().map(OutputColumn::name).collect(Collectors.joining(", ")));
        text.operator(query, 1);
        text.sql(fragments.root(), verbose);
        for (int i = 0; i < fragments.feeds().size(); i++) {
            Fragments.Feed feed = fragments.feeds().get(i);
            text.add(0, "");
            text.heading(i + 1, feed.node());
            text.add(1, "SEND to fragment 0");
            text.add(1, text.operators.describe(feed.scan()).text());
            text.extent(feed.scan(), feed.slices(), 2);
            text.sql(feed.fragment(), verbose);
        }
        return text.lines;
    }

    private void heading(int number, @Nullable Node node) {
        String place = node == null
                ? "the frontend"
                : "backend %s (%s:%s), group %s".formatted(node.id(), node.host(), node.port(), node.group());
        add(0, "FRAGMENT " + number + " on " + place);
    }

    private void operator(RelNode node, int depth) {
        OperatorText.Line line = operators.describe(node);
        int below = line.text().isEmpty() ? depth : depth + 1;
        if (!line.text().isEmpty()) {
            add(depth, line.text());
        }
        if (node instanceof TabletScan scan) {
            extent(scan, scan.slices(), below);
            scan.notes().forEach(note -> add(below, note));
            exchange(scan, below);
        }
        line.subqueries().forEach((number, subquery) -> {
            add(below, "SUBQUERY " + number);
            operator(subquery, below + 1);
        });
        node.getInputs().forEach(input -> operator(input, below));
    }

    private void extent(TabletScan scan, List<Slice> slices, int depth) {
        List<String> partitions =
                slices.stream().map(Slice::partition).map(Partition::name).toList();
        List<String> tablets = slices.stream()
                .flatMap(slice -> slice.tablets().stream())
                .map(tablet -> Long.toString(tablet.id()))
                .toList();
        int buckets = slices.stream()
                .mapToInt(slice -> slice.partition().tabletIds().size())
                .sum();
        add(depth, "partitions=" + share(partitions, scan.partitionCount(), partitions.size()));
        add(depth, "tablets=" + share(tablets, buckets, MOST_TABLETS_LISTED));
        List<String> names = operators.names(scan);
        add(depth, "columns: " + scan.columnsRead().stream().map(names::get).collect(Collectors.joining(", ")));
        scan.filter().ifPresent(filter -> add(depth, "filter: " + operators.condition(filter, names)));
    }

    private void exchange(TabletScan scan, int depth) {
        String numbers = IntStream.range(0, feeds.size())
                .filter(i -> feeds.get(i).scan().equals(scan))
                .mapToObj(i -> "fragment " + (i + 1))
                .collect(Collectors.joining(", "));
        if (!numbers.isEmpty()) {
            add(depth, "EXCHANGE from " + numbers);
        }
    }

    private void sql(Fragment fragment, boolean verbose) {
        if (verbose) {
            add(1, "SQL: " + fragment.sql());
        }
    }

    /** Such as {@code 2/3 (p1, p2)}. */
    private static String share(List<String> items, int total, int mostListed) {
        String listed = String.join(", ", items.subList(0, Math.min(mostListed, items.size())))
                + (items.size() > mostListed ? ", ..." : "");
        return items.size() + "/" + total + (items.isEmpty() ? "" : " (" + listed + ")");
    }

    private void add(int depth, String line) {
        lines.add(INDENT.repeat(depth) + line.replace("\n", "\\n"));
    }
}
